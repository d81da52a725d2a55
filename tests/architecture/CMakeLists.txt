if(CMAKE_HOST_UNIX)
    add_test(NAME architecture_table COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${PROJECT_SOURCE_DIR})
    add_test(NAME architecture_check_fails COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_fails.sh)
endif()

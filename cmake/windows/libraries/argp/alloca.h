/* MinGW has alloca in <malloc.h>, which config.h includes. */

/* The macros that gnulib's headers expect of its configure script. They only guide the compiler. */
#define _GL_ARG_NONNULL(arguments)
#define _GL_ATTRIBUTE_DEALLOC(function, index)
#define _GL_ATTRIBUTE_FORMAT(specification)
#define _GL_ATTRIBUTE_PURE
#define _GL_EXTERN_INLINE static inline
#define _GL_INLINE static inline
#define _GL_INLINE_HEADER_BEGIN
#define _GL_INLINE_HEADER_END
#define _GL_UNUSED

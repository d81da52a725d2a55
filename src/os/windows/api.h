/* <windows.h>, without the macros that take ordinary words. */
#ifndef HORDE_OS_WINDOWS_API_H
#define HORDE_OS_WINDOWS_API_H

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
#undef near
#undef far

#endif

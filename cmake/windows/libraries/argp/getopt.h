/* gnulib's getopt, in place of MinGW's, under names that do not clash with it. */
#define __GETOPT_PREFIX rpl_
#define __BEGIN_DECLS
#define __END_DECLS
#define __THROW
#include "getopt-pfx-core.h"
#include "getopt-pfx-ext.h"

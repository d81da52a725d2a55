/* The one exit status that argp takes from <sysexits.h>. */
#define EX_USAGE 64

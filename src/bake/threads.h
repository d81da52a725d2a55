/* What the baker asks of OpenMP. A compiler without it ignores the pragmas, and bakes on one thread. */
#ifndef HORDE_BAKE_THREADS_H
#define HORDE_BAKE_THREADS_H

#ifdef _OPENMP
#include <omp.h>
#else
#define omp_get_max_threads() 1
#define omp_get_thread_num() 0
#endif

#endif

/* A profiler, as HORDE_PROFILER names one. zones.c has its functions. */
void zone_begin(const char *name);
void zone_end(const char *name);

#define HORDE_ZONE_BEGIN(name) zone_begin(#name)
#define HORDE_ZONE_END(name) zone_end(#name)

/* The few calls that JavaScript cannot make as they are: it holds an id as a double, and has no function pointers. */
#include <horde/horde.h>

/* In wasm.ts. */
bool horde_web_accept(double id);

/* Called by the scripts. */
bool horde_web_has(const horde_crowd *crowd, double id);
horde_status horde_web_get_instance(horde_crowd *crowd, double id, horde_instance *instance, horde_error *error);
horde_status horde_web_pose(horde_crowd *crowd, double id, float *positions, horde_error *error);
const horde_filter *horde_web_filter(void);

bool horde_web_has(const horde_crowd *crowd, double id) {
    return horde_crowd_has(crowd, (horde_id)id);
}

horde_status horde_web_get_instance(horde_crowd *crowd, double id, horde_instance *instance, horde_error *error) {
    return horde_crowd_get_instance(crowd, (horde_id)id, instance, error);
}

horde_status horde_web_pose(horde_crowd *crowd, double id, float *positions, horde_error *error) {
    return horde_crowd_pose(crowd, (horde_id)id, positions, error);
}

static bool ask_script(void *context, horde_id id, uint64_t user) {
    (void)context;
    (void)user;
    return horde_web_accept((double)id);
}

const horde_filter *horde_web_filter(void) {
    static const horde_filter filter = {.accept = ask_script};
    return &filter;
}

/* The few calls that JavaScript cannot make as they are: it holds an id as a double, and has no function pointers. */
#include <horde/horde.h>

/* In wasm.ts. */
bool horde_web_accept(double id);

/* Called by the scripts. */
bool horde_web_has(const horde_crowd *crowd, double id);
horde_status horde_web_get_instance(horde_crowd *crowd, double id, horde_instance *instance, horde_error *error);
horde_status horde_web_pose(horde_crowd *crowd, double id, float *positions, horde_error *error);
horde_status horde_web_get_mask(horde_crowd *crowd, double id, horde_instance *instance, horde_error *error);
horde_status horde_web_get_attachment(horde_crowd *crowd, double id, horde_attachment *attachment, horde_error *error);
horde_status horde_web_bounds(horde_crowd *crowd, double id, horde_bounds *bounds, horde_error *error);
horde_status horde_web_set_user(horde_crowd *crowd, double id, const uint64_t *user, horde_error *error);
void horde_web_use_filter(horde_query_desc *desc);

bool horde_web_has(const horde_crowd *crowd, double id) {
    return horde_crowd_has(crowd, (horde_id)id);
}

horde_status horde_web_get_instance(horde_crowd *crowd, double id, horde_instance *instance, horde_error *error) {
    return horde_crowd_get_instance(crowd, (horde_id)id, instance, error);
}

horde_status horde_web_pose(horde_crowd *crowd, double id, float *positions, horde_error *error) {
    return horde_crowd_pose(crowd, (horde_id)id, positions, error);
}

horde_status horde_web_get_mask(horde_crowd *crowd, double id, horde_instance *instance, horde_error *error) {
    return horde_crowd_get_mask(crowd, (horde_id)id, instance, error);
}

horde_status horde_web_get_attachment(horde_crowd *crowd, double id, horde_attachment *attachment, horde_error *error) {
    return horde_crowd_get_attachment(crowd, (horde_id)id, attachment, error);
}

horde_status horde_web_bounds(horde_crowd *crowd, double id, horde_bounds *bounds, horde_error *error) {
    return horde_crowd_bounds(crowd, (horde_id)id, bounds, error);
}

horde_status horde_web_set_user(horde_crowd *crowd, double id, const uint64_t *user, horde_error *error) {
    return horde_crowd_set_user(crowd, (horde_id)id, *user, error);
}

static bool ask_script(void *context, horde_id id, uint64_t user) {
    (void)context;
    (void)user;
    return horde_web_accept((double)id);
}

void horde_web_use_filter(horde_query_desc *desc) {
    desc->filter.accept = ask_script;
}

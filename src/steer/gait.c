/* Idle, walk or run, and the playback rate that keeps feet from sliding. */
#include "steer/agents.h"
#include "steer/writes.h"

/* Where a clip does not say how fast it goes, in units a second at a scale of 1. */
#define USUAL_WALK 1.4F
#define RUN_OVER_WALK 2.0F

#define MIN_RATE 1e-6F /* in a play, where 0 would keep the last */
#define MAX_RATE 8.0F

static bool has(const horde_style *style, uint32_t gait) {
    return style->clips[gait] != HORDE_NONE;
}

/* Each threshold favours the gait that is playing, so a speed near one does not flicker. */
static uint32_t choose_gait(const horde_style *style, uint32_t playing, float speed, float pace) {
    bool walks = has(style, HORDE_GAIT_WALK), runs = has(style, HORDE_GAIT_RUN);
    float walk = walks && style->speeds[HORDE_GAIT_WALK] > 0 ? style->speeds[HORDE_GAIT_WALK] : USUAL_WALK;
    float run = runs && style->speeds[HORDE_GAIT_RUN] > 0 ? style->speeds[HORDE_GAIT_RUN] : walk * RUN_OVER_WALK;
    /* A slow agent at its full speed walks, however slow that is. */
    bool stands = horde_max(speed / walk, pace / 2) < (playing == HORDE_GAIT_IDLE ? 0.28F : 0.06F);
    if (has(style, HORDE_GAIT_IDLE) && (stands || !(walks || runs))) {
        return HORDE_GAIT_IDLE;
    }
    /* Between the two, the clip whose rate is nearer to 1. */
    bool hurries = speed > sqrtf(walk * run) * (playing == HORDE_GAIT_RUN ? 0.9F : 1.1F);
    return runs && (hurries || !walks) ? HORDE_GAIT_RUN : HORDE_GAIT_WALK;
}

/* As if its scale were 1. */
static float speed_at(const horde_agent_slot *agent, uint8_t pace, float scale) {
    return (float)pace / HORDE_FULL_PACE * agent->speed / horde_max(fabsf(scale), 1e-9F);
}

static float rate_of(const horde_style *style, uint32_t gait, float speed) {
    if (gait == HORDE_GAIT_IDLE) {
        return 1;
    }
    return style->speeds[gait] > 0 ? horde_min(speed / style->speeds[gait], MAX_RATE) : speed > 0 ? 1.0F : 0.0F;
}

/* HORDE_GAIT_UNKNOWN for a clip of the game's own. */
static uint32_t gait_playing(const horde_style *style, const horde_instance *instance, uint32_t expected) {
    uint32_t playing = HORDE_GAIT_UNKNOWN;
    for (uint32_t gait = 0; gait < HORDE_GAIT_COUNT && instance->mode == HORDE_MODE_LOOP; gait++) {
        if (style->clips[gait] == instance->clip && (playing == HORDE_GAIT_UNKNOWN || gait == expected)) {
            playing = gait;
        }
    }
    return playing;
}

static void remember(horde_agent_slot *agent, uint32_t gait) {
    agent->flags = (uint8_t)((agent->flags & ~(uint32_t)HORDE_GAIT_MASK) | gait << HORDE_GAIT_SHIFT);
}

static horde_status update_gait(horde_world *world, horde_agent_slot *agent, float scale, float shown_rate,
                                horde_error *error) {
    uint8_t pace = agent->pace;
    const horde_style *style = &world->styles[agent->style];
    horde_crowd *crowd = horde_crowd_of(world, agent);
    horde_instance instance;
    HORDE_TRY(horde_crowd_get_instance(crowd, agent->id, &instance, error));
    uint32_t playing = gait_playing(style, &instance, horde_gait_of(agent));
    /* The rate for a pace changes with the instance's scale, and with its crowd's asset. */
    if (playing != HORDE_GAIT_UNKNOWN && playing == horde_gait_of(agent) &&
        abs(pace - agent->shown_pace) <= (pace ? 1 : 0) &&
        (playing == HORDE_GAIT_IDLE ||
         fabsf(rate_of(style, playing, speed_at(agent, agent->shown_pace, scale)) - shown_rate) <= MIN_RATE)) {
        return HORDE_OK;
    }
    remember(agent, HORDE_GAIT_UNKNOWN);
    bool is_new = agent->shown_pace == HORDE_NEW_PACE;
    bool may_play = playing != HORDE_GAIT_UNKNOWN || (is_new && instance.mode == HORDE_MODE_LOOP) ||
                    (instance.ended && pace > HORDE_FULL_PACE / 2);
    if (!may_play) {
        agent->shown_pace = pace;
        return HORDE_OK;
    }
    float part = (float)pace / HORDE_FULL_PACE, speed = speed_at(agent, pace, scale);
    uint32_t gait = choose_gait(style, playing, speed, part);
    float rate = rate_of(style, gait, speed);
    if (playing == HORDE_GAIT_UNKNOWN || style->clips[gait] != instance.clip) {
        /* Walks and runs stay in step with each other. Otherwise the id picks a phase, so that a crowd does not. */
        bool in_step = playing != HORDE_GAIT_UNKNOWN && playing != HORDE_GAIT_IDLE && gait != HORDE_GAIT_IDLE;
        horde_play_desc play = {.clip = style->clips[gait],
                                .mode = HORDE_MODE_LOOP,
                                .phase = in_step ? 0 : (float)((uint32_t)agent->id * 0x9E3779B9U >> 8) * 0x1p-24F,
                                .in_step = in_step,
                                .fade = style->fade,
                                .speed = horde_max(rate, MIN_RATE)};
        HORDE_TRY(horde_crowd_play(crowd, agent->id, &play, error));
    } else {
        HORDE_TRY(horde_crowd_set(crowd, agent->id, HORDE_SPEED, &rate, error));
    }
    remember(agent, gait);
    agent->shown_pace = pace;
    return HORDE_OK;
}

/* Agents are scattered over their crowd's memory. One bulk read fetches them together, where each would wait in turn.
 */
horde_status horde_steer_update_gaits(horde_world *world, horde_agent_slot **agents, uint32_t count,
                                      horde_error *error) {
    horde_status status = HORDE_OK;
    for (uint32_t next = 0; next < count;) {
        horde_crowd *crowd = horde_crowd_of(world, agents[next]);
        horde_agent_slot **run = agents + next;
        horde_id ids[HORDE_TASK_AGENTS];
        float scales[HORDE_TASK_AGENTS][3], rates[HORDE_TASK_AGENTS];
        uint32_t present = 0;
        for (; next < count && horde_crowd_of(world, agents[next]) == crowd; next++) {
            run[present] = agents[next];
            ids[present] = agents[next]->id;
            present += horde_crowd_has(crowd, ids[present]);
        }
        HORDE_TRY(horde_crowd_get_many(crowd, ids, present, HORDE_SCALE, scales, sizeof *scales, error));
        HORDE_TRY(horde_crowd_get_many(crowd, ids, present, HORDE_SPEED, rates, sizeof *rates, error));
        for (uint32_t i = 0; i < present; i++) {
            HORDE_GO_ON(status, error, update_gait(world, run[i], scales[i][2], rates[i], error));
        }
    }
    return status;
}

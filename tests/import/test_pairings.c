/* Every pairing of four outside characters, each of which lends all its clips to the others. Prints what it measures.
 */
#include "fixture.h"
#include "posing.h"

#include <glob.h>
#include <stdio.h>

enum {
    LIMB_JOINTS = 6,
    SAMPLES = 7
};

typedef struct character {
    const char *name, *model;
    const char *clips;               /* if they are not in the model's file */
    const char *joints[LIMB_JOINTS]; /* of an arm and a leg, with ? for the side */
    const char *sides;
    const char *grounded; /* a clip in which it is never in the air */
} character;

#define BIPED(prefix)                                                                                                  \
    {                                                                                                                  \
        prefix " ? UpperArm", prefix " ? Forearm", prefix " ? Hand", prefix " ? Thigh", prefix " ? Calf",              \
            prefix " ? Foot"                                                                                           \
    }

static const character characters[] = {
    {"Ant", "ant-zombies/12-walk1.glb", NULL, BIPED("Bip001"), "LR", "12-walk1"},
    {"Knight",
     "kaykit/adventurers/Knight.glb",
     NULL,
     {"upperarm.?", "lowerarm.?", "hand.?", "upperleg.?", "lowerleg.?", "foot.?"},
     "lr",
     "Idle"},
    {"Zombie_Basic",
     "quaternius/zombie-apocalypse/Zombie_Basic.gltf",
     NULL,
     {"UpperArm.?", "LowerArm.?", "Middle1.?", "UpperLeg.?", "LowerLeg.?", "Foot.?"},
     "LR",
     "Idle"},
    {"Rocketbox", "../characters/rocketbox/Export/Female_Adult_01.fbx",
     "../characters/rocketbox/Animations/f_idle_neutral_01.max.fbx", BIPED("Bip01"), "LR", "f_idle_neutral_01.max"},
};

static vec3s limb_span(const character *who, const posed_rig *pose, int bone) {
    char ends[2][64];
    for (int i = 0; i < 2; i++) {
        snprintf(ends[i], sizeof ends[i], "%s", who->joints[bone / 2 % 2 * 3 + bone % 2 + i]);
        *strchr(ends[i], '?') = who->sides[bone / 4];
    }
    return joint_span(pose, ends[0], ends[1]);
}

/* Takes the rig out of the fixture. */
static horde_rig import_alone(fixture *test, const character *who) {
    char paths[2][512];
    assert_imported(test, IMPORT(test, outside_model(who->model, paths[0]),
                                 who->clips ? outside_model(who->clips, paths[1]) : NULL));
    assert_null(strstr(test->messages, "retargeted"));
    horde_rig rig = test->rig;
    test->rig = (horde_rig){0};
    return rig;
}

static void check_pairing(fixture *test, const character *model, const character *lender, const horde_rig *source) {
    static posed_rig rest, ours, theirs;
    char paths[2][512];
    assert_imported(test, IMPORT(test, outside_model(model->model, paths[0]),
                                 outside_model(lender->clips ? lender->clips : lender->model, paths[1])));
    assert_contains(test->messages, "retargeted as a humanoid's");
    pose_rig(&rest, &test->rig, NULL, 0);
    float leg = glms_vec3_norm(limb_span(model, &rest, 2)) + glms_vec3_norm(limb_span(model, &rest, 3));
    float angle = 0, stretch = 0, lowest = INFINITY, highest = -INFINITY;
    for (uint32_t back = 1; back <= (lender->clips ? 1 : source->clip_count); back++) {
        const horde_rig_clip *clip = &test->rig.clips[test->rig.clip_count - back];
        for (int sample = 0; sample < SAMPLES; sample++) {
            pose_rig(&ours, &test->rig, clip, (sample + 0.37) / SAMPLES);
            pose_rig(&theirs, source, &source->clips[source->clip_count - back], (sample + 0.37) / SAMPLES);
            for (int bone = 0; bone < 8; bone++) {
                vec3s span = limb_span(model, &ours, bone);
                angle = fmaxf(angle, degrees_between(span, limb_span(lender, &theirs, bone)));
                stretch =
                    fmaxf(stretch, fabsf(glms_vec3_norm(span) / glms_vec3_norm(limb_span(model, &rest, bone)) - 1));
            }
            if (strncmp(clip->name, lender->grounded, strlen(lender->grounded)) == 0) {
                lowest = fminf(lowest, lowest_point(&ours) / leg);
                highest = fmaxf(highest, lowest_point(&ours) / leg);
            }
        }
    }
    print_message(
        "%s with %s's clips: limbs within %.1f degrees, lengths within %.2f%%, soles at %.1f%% to %.1f%% of a leg\n",
        model->name, lender->name, angle, stretch * 100, lowest * 100, highest * 100);
    assert_true(angle < 10 && stretch < 0.01F && lowest > -0.02F && highest < 0.06F);
}

static void every_character_takes_every_others_clips(void **state) {
    for (size_t lender = 0; lender < 4; lender++) {
        horde_rig source = import_alone(*state, &characters[lender]);
        for (size_t model = 0; model < 4; model++) {
            if (model != lender) {
                check_pairing(*state, &characters[model], &characters[lender], &source);
            }
        }
        horde_rig_free(&source);
    }
}

/* Each has its own first frame as its bind pose, and some have other axes for the spine or the neck. */
static void the_ant_zombies_files_lend_to_each_other_as_they_are(void **state) {
    fixture *test = *state;
    char path[512];
    glob_t files;
    outside_model("ant-zombies/", path);
    require(glob(strncat(path, "*.glb", sizeof path - strlen(path) - 1), 0, NULL, &files) == 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char *first = files.gl_pathv[i];
        files.gl_pathv[i] = files.gl_pathv[0];
        files.gl_pathv[0] = first;
        assert_imported(test, import_files(test, (const char *const *)files.gl_pathv));
        assert_null(strstr(test->messages, "retargeted"));
    }
    globfree(&files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(every_character_takes_every_others_clips),
        FIXTURE_TEST(the_ant_zombies_files_lend_to_each_other_as_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Each row of the table of bake options means the same as a flag, in a recipe and in Lua, and is documented. */
#include "bake/model.h"
#include "bake/option_table.h"
#include "cli/program.h"

#include <stb_image_write.h>
#include <sys/stat.h>

/* One option in its three spellings. They are written out, so that a change to a released name fails here. */
typedef struct sample {
    const char *flag, *recipe, *lua;
    const char *model;  /* default: model.gltf */
    bool has_no_effect; /* on the baked file */
} sample;

#define CLIP(flag, json, table)                                                                                        \
    { flag, "\"clips\": [{\"source\": \"fall\", " json "}]", .lua = "clips = {{source = 'fall', " table "}}" }

static const sample samples[] = {
    {"--clip=1", "\"keep_clips\": 1", .lua = "keep_clips = 1"},
    {"--mesh=twin", "\"meshes\": [\"twin\"]", .lua = "meshes = {'twin'}"},
    {"--skip-mesh=twin", "\"skip_meshes\": \"twin\"", .lua = "skip_meshes = 'twin'"},
    {"--socket=joint2", "\"sockets\": [\"joint2\"]", .lua = "sockets = {'joint2'}"},
    {"--piece=twin", "\"pieces\": \"twin\"", .lua = "pieces = {'twin'}"},
    {"--dye=twin=2", "\"dyes\": [{\"target\": \"twin\", \"slot\": 2}]", .lua = "dyes = {{target = 'twin', slot = 2}}"},
    {"--dye-mask=twin=a.png", "\"dyes\": [{\"target\": \"twin\", \"mask\": \"a.png\"}]",
     .lua = "dyes = {{target = 'twin', mask = 'a.png'}}"},
    {"--variant=old=a=b.png", "\"variants\": [{\"name\": \"old\", \"image\": \"a=b.png\"}]",
     .lua = "variants = {{name = 'old', image = 'a=b.png'}}"},
    {"--variant-of=twin=old=a.png", "\"variants\": [{\"name\": \"old\", \"image\": \"a.png\", \"target\": \"twin\"}]",
     .lua = "variants = {{name = 'old', image = 'a.png', target = 'twin'}}"},
    {"--mask=upper=joint1", "\"masks\": [{\"name\": \"upper\", \"joint\": \"joint1\"}]",
     .lua = "masks = {{name = 'upper', joint = 'joint1'}}"},
    {"--merge=sway=fall", "\"merges\": [{\"clip\": \"sway\", \"with\": \"fall\"}]",
     .lua = "merges = {{clip = 'sway', with = 'fall'}}"},
    {"--scale=2", "\"scale\": 2", .lua = "scale = 2"},
    {"--turn=90", "\"turn\": 90", .lua = "turn = 90"},
    {"--texture=twin=a.png", "\"textures\": [{\"material\": \"twin\", \"image\": \"a.png\"}]",
     .lua = "textures = {{material = 'twin', image = 'a.png'}}"},
    {"--texture-budget=1M", "\"texture_budget\": \"1M\"", "texture_budget = 1048576", .has_no_effect = true},
    {"--raw-textures", "\"raw_textures\": true", "raw_textures = true", .has_no_effect = true},
    {"--retarget=off", "\"retarget\": \"off\"", "retarget = 'off'", .has_no_effect = true},
    {"--bone=hips=joint1", "\"bones\": [{\"bone\": \"hips\", \"joint\": \"joint1\"}]",
     "bones = {{bone = 'hips', joint = 'joint1'}}", .has_no_effect = true},
    {"--no-variety", "\"no_variety\": true", "no_variety = true", .has_no_effect = true},
    {"--height=1.8", "\"height\": 1.8", .lua = "height = 1.8"},
    {"--tolerance=0.3", "\"tolerance\": 0.3", .lua = "tolerance = 0.3"},
    {"--fps=7", "\"fps\": 7", .lua = "frames_per_second = 7"},
    {"--store=bones", "\"store\": \"bones\"", .lua = "store = 'bones'"},
    {"--budget=4.5K", "\"budget\": \"4.5K\"", .lua = "budget = 4608"},
    {"--no-levels", "\"no_levels\": true", .lua = "no_levels = true"},
    {"--keep-order", "\"keep_order\": true", .lua = "keep_order = true"},
    {"--allow-outside-files", "\"allow_outside_files\": true", "allow_outside_files = true", "links/model.gltf", true},
    {"--threads=3", "\"threads\": 3", "threads = 3", .has_no_effect = true},
    CLIP("--rename=fall=drop", "\"name\": \"drop\"", "name = 'drop'"),
    CLIP("--trim=fall=0.5:", "\"from\": 0.5", "from = 0.5"),
    CLIP("--trim=fall=:1.5", "\"to\": 1.5", "to = 1.5"),
    CLIP("--loop=fall", "\"loop\": true", "loop = true"),
    CLIP("--in-place=fall", "\"in_place\": true", "in_place = true"),
    CLIP("--marker=fall=a@b@0.5", "\"markers\": [{\"name\": \"a@b\", \"time\": 0.5}]",
         "markers = {{name = 'a@b', time = 0.5}}"),
    {"--once=0", "\"clips\": [{\"source\": 0, \"loop\": false}]", .lua = "clips = {{source = 0, loop = false}}"},
};

enum {
    SAMPLE_COUNT = sizeof samples / sizeof *samples
};

static void write_image(const char *path, uint8_t red) {
    require(stbi_write_png(path, 1, 1, 3, (uint8_t[]){red, 0, 0}, 0));
}

/* Two meshes, a loop, and a clip that travels. The copy in links/ has its buffer outside its own folder. */
static void write_model(void) {
    model file;
    model_begin(&file, ".");
    worm_add(&file, (worm){.joints = 4, .rings = 9, .sides = 6});
    int twin = model_add_text(&file, "nodes", "{'name': 'twin', 'mesh': 0, 'skin': 0}");
    json_t *scene = json_array_get(json_object_get(file.root, "scenes"), 0);
    json_array_append_new(json_object_get(scene, "nodes"), json_integer(twin));
    worm_bend(&file, "sway", 1, 3, (float[]){0, 0.5F, 1}, (float[]){0, 1, 0});
    worm_bend(&file, "fall", 0, 2, (float[]){0, 2}, (float[]){0, 1.5F});
    model_channel(&file, "fall",
                  (model_keys){WORM_FIRST_JOINT, "translation", NULL, 2, (float[]){0, 2}, (float[]){0, 0, 0, 0, 0, 6}});
    require(model_finish(&file) && mkdir("links", 0700) == 0);
    write_image("a.png", 255);
    write_image("a=b.png", 99);
    require(link("model.gltf", "links/model.gltf") == 0 && symlink("../model.bin", "links/model.bin") == 0);
}

static const char *model_of(const sample *option) {
    return option->model ? option->model : "model.gltf";
}

/* Writes N.horde for sample N. */
static void bake_all_in_lua(void) {
    FILE *script = fopen("bake.lua", "w");
    require(script);
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        fprintf(script, "require('horde.bake').to_file({inputs = '%s', %s}, '%d.horde')\n", model_of(&samples[i]),
                samples[i].lua, i);
    }
    require(fclose(script) == 0);
    program_expect(0, "run", "bake.lua", "--headless", "--frames=1", "--size=16x16");
}

static void flags_recipes_and_lua_bake_the_same_file(void **state) {
    (void)state;
    write_model();
    program_expect(0, "bake", "model.gltf", "-o", "plain.horde");
    program_expect(1, "bake", "links/model.gltf", "-o", "refused.horde");
    bake_all_in_lua();
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        const sample *option = &samples[i];
        char text[256];
        snprintf(text, sizeof text, "{\"inputs\": \"%s\", %s}", model_of(option), option->recipe);
        scratch_write_text("recipe.json", text);
        program_expect(0, "bake", "recipe.json", "-o", "recipe.horde");
        program_expect(0, "bake", model_of(option), option->flag, "-o", "flag.horde");
        snprintf(text, sizeof text, "%d.horde", i);
        if (!scratch_same_files("flag.horde", "recipe.horde") || !scratch_same_files("flag.horde", text)) {
            fail_msg("%s differs from the same option in a recipe or in Lua", option->flag);
        }
        if (scratch_same_files("flag.horde", "plain.horde") != option->has_no_effect) {
            fail_msg("%s %s the file", option->flag, option->has_no_effect ? "changes" : "does not change");
        }
    }
}

static bool has_word(const char *text, const char *before, const char *word, const char *after) {
    char wanted[128];
    snprintf(wanted, sizeof wanted, "%s%s%s", before, word, after);
    return strstr(text, wanted) != NULL;
}

static bool has_sample(const horde_option *option) {
    for (const sample *each = samples; each < samples + SAMPLE_COUNT; each++) {
        if ((!option->flag.name || has_word(each->flag, "--", option->flag.name, option->flag.argument ? "=" : "")) &&
            (!option->key || has_word(each->recipe, "\"", option->key, "\":"))) {
            return true;
        }
    }
    return option->offset == offsetof(horde_bake_settings, desc.inputs); /* every sample has these */
}

static void check_rows(const horde_option *options, const char *manual, const char *annotations) {
    for (const horde_option *option = options; option->type; option++) {
        const char *key = option->key, *flag = option->flag.name, *lua_key = option->lua_key ? option->lua_key : key;
        if (!has_sample(option)) {
            fail_msg("%s has no sample in this test", key ? key : flag);
        }
        if ((key && !has_word(manual, "`", key, "`")) || (flag && !has_word(manual, "`--", flag, ""))) {
            fail_msg("docs/baking.md lacks %s", key ? key : flag);
        }
        if (key && !has_word(annotations, "@field ", lua_key, "")) {
            fail_msg("the Lua annotations lack %s", lua_key);
        }
    }
}

static void every_row_has_a_sample_and_is_documented(void **state) {
    (void)state;
    char *manual = scratch_read(SOURCE_DIR "/docs/baking.md", NULL);
    char *annotations = scratch_read(SOURCE_DIR "/src/lua/types/horde/bake.lua", NULL);
    check_rows(horde_bake_options, manual, annotations);
    check_rows(horde_clip_options, manual, annotations);
    free(manual);
    free(annotations);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(flags_recipes_and_lua_bake_the_same_file),
        cmocka_unit_test(every_row_has_a_sample_and_is_documented),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

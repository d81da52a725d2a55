/* The pictures of examples/effects.lua, played with the mouse and the keys. */
#include "examples/example.h"

enum {
    WIDTH = 480,
    HEIGHT = 270,
    BELOW_TEXT = 40
};

/* Counts of pixels. */
typedef struct census {
    int skin, flash, outline, ember, shadow;
} census;

static census count_in(const horde_picture *picture, double left, double right) {
    census found = {0};
    for (int y = BELOW_TEXT; y < HEIGHT; y++) {
        for (int x = (int)(left * WIDTH); x < (int)(right * WIDTH); x++) {
            const uint8_t *pixel = &picture->pixels[(y * WIDTH + x) * 4];
            int red = pixel[0], green = pixel[1], blue = pixel[2];
            found.skin += green > red + 15 && green > blue + 30;
            found.flash += red > 215 && green > 215 && blue > 215;
            found.outline += red < 60 && green > 200 && blue > 230;
            found.ember += red > 230 && green > 110 && green < 160 && blue < 60;
            found.shadow += red < 85 && green < 85 && blue < 85;
        }
    }
    return found;
}

/* `words` are flags of `horde run`. */
static horde_picture play(char *words) {
    char *argv[64] = {EXAMPLE, "run", EFFECTS, ZOMBIE, "--headless", "--size", "480x270", "-o", "picture.png"};
    size_t count = 9;
    for (char *word; (word = strsep(&words, ";"));) {
        argv[count++] = word;
    }
    horde_picture picture = program_picture(argv, "picture.png");
    require(picture.width == WIDTH && picture.height == HEIGHT);
    return picture;
}

static void three_effects_show_at_once_each_on_its_own_zombies(void **state) {
    (void)state;
    char flags[] = "--frames;50;"
                   "--mouse;0,0;--mouse;0.28,1@2;--press;mouse left@1-2;--press;k@3;"
                   "--mouse;0.8,0@5;--mouse;1,1@6;--press;mouse left@5-6;--press;h@47;"
                   "--mouse;0.48,0@48;--mouse;0.52,1@49;--press;mouse left@48-49";
    horde_picture picture = play(flags);
    census left = count_in(&picture, 0, 0.4), middle = count_in(&picture, 0.4, 0.6), right = count_in(&picture, 0.6, 1);
    assert_true(left.ember > 100 && left.outline == 0 && left.flash < 20);
    assert_true(middle.outline > 100 && middle.skin > 100 && middle.ember < 10 && middle.flash < 20);
    assert_true(right.flash > 500 && right.skin > 100 && right.outline == 0 && right.ember < 10);
    stbi_image_free(picture.pixels);
}

static census kill_all(int frames) {
    char flags[200];
    snprintf(flags, sizeof flags, "--frames;%d;--mouse;0,0;--mouse;1,1@2;--press;mouse left@1-2;--press;k@3", frames);
    horde_picture picture = play(flags);
    census found = count_in(&picture, 0, 1);
    stbi_image_free(picture.pixels);
    return found;
}

/* The clip lasts 108 frames, so the last embers show that the zombies have not been removed yet. */
static void the_shadow_dissolves_too(void **state) {
    (void)state;
    census early = kill_all(4), late = kill_all(96);
    assert_true(early.shadow > 6000);
    assert_true(late.ember > 100 && late.shadow < early.shadow / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(three_effects_show_at_once_each_on_its_own_zombies),
                                       scratch_test(the_shadow_dissolves_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

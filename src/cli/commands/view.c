/* horde view: a crowd in a window, reloaded whenever its file changes. */
#include "base/error.h"
#include "cli/command.h"
#include "cli/demo.h"
#include "stage/text.h"
#include "stage/timing.h"

#include <math.h>
#include <sys/stat.h>

#define LONGEST_STEP 0.1    /* seconds; after a stall the scene slows down instead of jumping */
#define REPORT_INTERVAL 0.3 /* seconds between checks of the file and updates of the frame time */
#define TURN_PER_PIXEL 0.006F
#define ZOOM_PER_NOTCH 0.85F

enum {
    MAX_COUNT_BY_KEY = 4000000
};

static const char controls[] = "Drag: orbit   Right drag: move   Wheel: zoom   F: frame   C: print the camera\n"
                               "Left, Right: clip   Up, Down: count   Space: pause   H: hide   Esc: quit";

typedef struct viewer {
    demo demo;
    horde_text *text;
    bool quit, paused, hide_text;
    struct stat loaded, last_seen;
    char problem[200]; /* why the file on disk is not the one showing */
    char title[400];
    double frame_ms, last_report;
    uint32_t frames_since_report, drawn;
} viewer;

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
           a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

/* Reloads only once two checks in a row find the same file, since an exporter may still be writing it. */
static void watch_file(viewer *self) {
    const char *path = self->demo.options->file;
    struct stat now;
    if (stat(path, &now) != 0) {
        return;
    }
    if (same_file(&now, &self->last_seen) && !same_file(&now, &self->loaded)) {
        self->loaded = now;
        horde_error error;
        if (demo_reload(&self->demo, &error) == HORDE_OK) {
            self->problem[0] = 0;
            fprintf(stderr, "horde: reloaded %s\n", path);
        } else {
            snprintf(self->problem, sizeof self->problem, "\nKeeping the last good version: %.160s", error.message);
            fprintf(stderr, "horde: keeping the last good version: %s\n", error.message);
        }
    }
    self->last_seen = now;
}

/* Cycles through the clips and HORDE_NONE, which is the scene's own choice. */
static horde_status step_clip(demo *current, bool forwards, horde_error *error) {
    uint32_t choices = horde_asset_get_info(current->asset)->clip_count + 1;
    uint32_t choice = (current->clip + 1 + (forwards ? 1 : choices - 1)) % choices;
    return demo_set_clip(current, choice - 1, error);
}

static void print_camera(const horde_viewpoint *viewpoint) {
    printf("--eye=%g,%g,%g --target=%g,%g,%g", viewpoint->eye[0], viewpoint->eye[1], viewpoint->eye[2],
           viewpoint->target[0], viewpoint->target[1], viewpoint->target[2]);
    if (viewpoint->span == 0) {
        printf(" --fov=%g", horde_viewpoint_complete(viewpoint).field_of_view);
    }
    putchar('\n');
    fflush(stdout);
}

static horde_status press(viewer *self, SDL_Keycode key, horde_error *error) {
    demo *current = &self->demo;
    uint32_t count = current->scene.desc.count;
    switch (key) {
    case SDLK_LEFT:
    case SDLK_RIGHT:
        return step_clip(current, key == SDLK_RIGHT, error);
    case SDLK_UP:
        return count * 2 <= MAX_COUNT_BY_KEY ? demo_set_count(current, count * 2, error) : HORDE_OK;
    case SDLK_DOWN:
        return count > 1 ? demo_set_count(current, count / 2, error) : HORDE_OK;
    case SDLK_SPACE:
        self->paused = !self->paused;
        break;
    case SDLK_f:
        demo_reset_camera(current);
        break;
    case SDLK_c:
        print_camera(&current->runner.settings.viewpoint);
        break;
    case SDLK_h:
        self->hide_text = !self->hide_text;
        break;
    case SDLK_ESCAPE:
    case SDLK_q:
        self->quit = true;
        break;
    default:
        break;
    }
    return HORDE_OK;
}

static void drag(viewer *self, const SDL_MouseMotionEvent *motion) {
    horde_viewpoint *viewpoint = &self->demo.runner.settings.viewpoint;
    int height = 1;
    SDL_GetWindowSize(self->demo.stage.window.sdl, NULL, &height);
    if (motion->state & SDL_BUTTON_LMASK) {
        horde_viewpoint_orbit(viewpoint, (float)-motion->xrel * TURN_PER_PIXEL, (float)motion->yrel * TURN_PER_PIXEL);
    } else if (motion->state & (SDL_BUTTON_RMASK | SDL_BUTTON_MMASK)) {
        horde_viewpoint_pan(viewpoint, (float)-motion->xrel / (float)height, (float)motion->yrel / (float)height);
    }
}

static void zoom(horde_stage_settings *settings, int notches) {
    float before = horde_viewpoint_distance(&settings->viewpoint);
    horde_viewpoint_zoom(&settings->viewpoint, powf(ZOOM_PER_NOTCH, (float)notches));
    /* Keeps the shadows reaching as far beyond the target as they did. */
    settings->shadow_reach = fmaxf(settings->shadow_reach + horde_viewpoint_distance(&settings->viewpoint) - before, 1);
}

static horde_status handle_events(viewer *self, horde_error *error) {
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        if (event.type == SDL_QUIT) {
            self->quit = true;
        } else if (event.type == SDL_KEYDOWN) {
            HORDE_TRY(press(self, event.key.keysym.sym, error));
        } else if (event.type == SDL_MOUSEMOTION) {
            drag(self, &event.motion);
        } else if (event.type == SDL_MOUSEWHEEL) {
            zoom(&self->demo.runner.settings, event.wheel.y);
        }
    }
    return HORDE_OK;
}

static void show_status(viewer *self) {
    const demo *current = &self->demo;
    const horde_scene *scene = &current->scene;
    const char *clip =
        scene->clip_count > 1 ? "mixed clips" : horde_asset_get_clip(current->asset, *scene->clips)->name;
    char title[sizeof self->title];
    snprintf(title, sizeof title, "%s - %u - %s%s", basename(current->options->file), scene->desc.count, clip,
             self->paused ? " - paused" : "");
    if (strcmp(title, self->title) != 0) {
        memcpy(self->title, title, sizeof title);
        SDL_SetWindowTitle(self->demo.stage.window.sdl, title);
    }
    char lines[1024];
    snprintf(lines, sizeof lines, "%s\n%.1f ms a frame, %u drawn\n%s%s", title, self->frame_ms, self->drawn, controls,
             self->problem);
    horde_text_draw(self->text, &current->stage.target, self->hide_text ? self->problem : lines);
}

static horde_status run_frame(viewer *self, double seconds, horde_error *error) {
    demo *current = &self->demo;
    current->stage.target = horde_window_target(&self->demo.stage.window);
    HORDE_TRY(handle_events(self, error));
    double now = horde_seconds();
    if (now - self->last_report >= REPORT_INTERVAL && self->frames_since_report) {
        self->frame_ms = 1000 * (now - self->last_report) / self->frames_since_report;
        watch_file(self);
        self->last_report = horde_seconds();
        self->frames_since_report = 0;
    }
    if (SDL_GetWindowFlags(self->demo.stage.window.sdl) & SDL_WINDOW_MINIMIZED) {
        SDL_WaitEvent(NULL);
        return HORDE_OK;
    }
    HORDE_TRY(horde_runner_advance(&current->runner, current->scene.time + (self->paused ? 0 : seconds), error));
    HORDE_TRY(horde_runner_draw(&current->runner, error));
    if (self->frames_since_report == 0) { /* not every frame, since it may wait for the GPU */
        const horde_crowd_renderer *renderer = &current->scene_crowd.renderer;
        self->drawn = horde_crowd_renderer_counts(renderer, renderer->eye_list).drawn;
    }
    show_status(self);
    SDL_GL_SwapWindow(self->demo.stage.window.sdl);
    self->frames_since_report++;
    return horde_context_check("drawing", error);
}

static horde_status view(viewer *self, scene_options *options, horde_error *error) {
    stat(options->file, &self->loaded);
    if (demo_open(&self->demo, options, "Horde", 1, error) != HORDE_OK) {
        if (error->status == HORDE_ERROR_GRAPHICS && !self->demo.stage.window.sdl) {
            size_t length = strlen(error->message);
            snprintf(error->message + length, sizeof error->message - length, "; 'horde render' needs none");
        }
        return error->status;
    }
    self->text = horde_text_create(error);
    if (!self->text) {
        return error->status;
    }
    double last = self->last_report = horde_seconds();
    while (!self->quit) {
        double now = horde_seconds();
        HORDE_TRY(run_frame(self, fmin(now - last, LONGEST_STEP), error));
        last = now;
    }
    return HORDE_OK;
}

static int run(int argc, char **argv) {
    const struct argp_child children[] = {{&scene_file_argp, 0, "The scene:", 1}, {0}};
    const struct argp parser = {
        .args_doc = "FILE",
        .doc = "Shows a crowd of FILE, a .horde file or a model, in a window, and reloads FILE when it changes.",
        .children = children};
    scene_options options = scene_options_default();
    options.width = 1280;
    options.height = 720;
    argp_parse(&parser, argc, argv, 0, NULL, &options);
    viewer self = {0};
    horde_error error;
    horde_status status = view(&self, &options, &error);
    horde_text_destroy(self.text);
    demo_close(&self.demo);
    return status == HORDE_OK ? EXIT_SUCCESS : command_fail(&error);
}

const command view_command = {"view", "Show a crowd in a window", run};

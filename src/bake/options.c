#include "bake/options.h"

#include "bake/option_table.h"
#include "bake/threads.h"
#include "import/text.h"

#define BAD_OPTION(error, ...) HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, __VA_ARGS__)

static horde_status check_value(const horde_option *option, const void *field, horde_error *error) {
    horde_option_type type = option->type;
    if (type == HORDE_OPTION_NUMBER || type == HORDE_OPTION_POSITIVE || type == HORDE_OPTION_COUNT) {
        double value = type == HORDE_OPTION_COUNT ? (double)*(const uint32_t *)field : *(const float *)field;
        if (value != 0 && !horde_in_range(value, option->range)) {
            return BAD_OPTION(error, "%s is %g, and must be from %g to %g", option->noun, value, option->range.least,
                              option->range.most);
        }
    } else if (type == HORDE_OPTION_TRISTATE || type == HORDE_OPTION_CHOICE) {
        uint32_t value = *(const uint32_t *)field, count = option->choices ? 0 : 3;
        while (option->choices && option->choices[count]) {
            count++;
        }
        return value < count ? HORDE_OK : BAD_OPTION(error, "unknown %s %u", option->noun, value);
    } else if (type == HORDE_OPTION_NEW_NAME) {
        const char *name = *(const char *const *)field;
        if (name && (!*name || !horde_is_utf8(name))) {
            return BAD_OPTION(error, "%s must be UTF-8 text, and not empty", option->noun);
        }
    }
    return HORDE_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the tables nest */
static horde_status check_record(const horde_option *options, const char *record, horde_error *error) {
    for (const horde_option *option = options; option->type; option++) {
        if (!option->key) {
            continue;
        }
        const horde_option_list *list = option->item_size ? (const void *)(record + option->offset) : NULL;
        HORDE_TRY(list ? HORDE_OK : check_value(option, record + option->offset, error));
        for (size_t i = 0; list && i < list->count; i++) {
            const char *item = list->items ? list->items + i * option->item_size : NULL;
            const char *text = item ? *(const char *const *)item : NULL; /* a record starts with text too */
            if (!text || (!*text && !option->fields)) {
                return option->fields ? BAD_OPTION(error, "%s lacks its %s", option->noun, option->fields->key)
                                      : BAD_OPTION(error, "name %zu of %s is missing or empty", i + 1, option->noun);
            }
            HORDE_TRY(option->fields ? check_record(option->fields, item, error) : check_value(option, item, error));
        }
    }
    return HORDE_OK;
}

static horde_status check_extras(const horde_bake_extras *extras, horde_error *error) {
    HORDE_TRY(HORDE_CHECK_RESERVED(extras, "horde_bake_extras", error));
    for (size_t i = 0; i < extras->dye_count; i++) {
        const horde_bake_dye *dye = &extras->dyes[i];
        HORDE_TRY(HORDE_CHECK_RESERVED(dye, "horde_bake_dye", error));
        if (dye->mask ? !*dye->mask : !dye->slot) {
            return BAD_OPTION(error, "the dye of '%s' needs a slot from 1 to %d, or a mask image", dye->target,
                              HORDE_DYE_SLOTS);
        }
    }
    for (size_t i = 0; i < extras->variant_count; i++) {
        const horde_bake_variant *variant = &extras->variants[i];
        HORDE_TRY(HORDE_CHECK_RESERVED(variant, "horde_bake_variant", error));
        if (!variant->image || !*variant->image) {
            return BAD_OPTION(error, "variant '%s' lacks its image", variant->name);
        }
    }
    for (size_t i = 0; i < extras->merge_count; i++) {
        HORDE_TRY(HORDE_CHECK_RESERVED(&extras->merges[i], "horde_bake_merge", error));
        if (!extras->merges[i].with) {
            return BAD_OPTION(error, "the merge of '%s' lacks its other clip", extras->merges[i].clip);
        }
    }
    for (size_t i = 0; i < extras->file_count; i++) {
        const horde_bake_file *file = extras->files ? &extras->files[i] : NULL;
        if (!file || !file->path || (file->size && !file->bytes)) {
            return BAD_OPTION(error, "file %zu in memory lacks its path or its bytes", i + 1);
        }
        HORDE_TRY(HORDE_CHECK_RESERVED(file, "horde_bake_file", error));
    }
    for (size_t i = 0; i < extras->bone_count; i++) {
        const horde_bake_bone *bone = &extras->bones[i];
        HORDE_TRY(HORDE_CHECK_RESERVED(bone, "horde_bake_bone", error));
        if (!bone->joint || !*bone->joint) {
            return BAD_OPTION(error, "bone '%s' lacks its joint", bone->bone);
        }
    }
    for (size_t i = 0; i < extras->texture_count; i++) {
        const horde_bake_texture *texture = &extras->textures[i];
        HORDE_TRY(HORDE_CHECK_RESERVED(texture, "horde_bake_texture", error));
        if (!texture->image || !*texture->image) {
            return BAD_OPTION(error, "the texture of '%s' lacks its image", texture->material);
        }
    }
    for (size_t i = 0; i < extras->mask_count; i++) {
        const horde_bake_mask *mask = &extras->masks[i];
        HORDE_TRY(HORDE_CHECK_RESERVED(mask, "horde_bake_mask", error));
        if (!mask->joint || !*mask->joint) {
            return BAD_OPTION(error, "mask '%s' lacks its joint", mask->name);
        }
        if (strcmp(mask->name, "body") == 0) {
            return BAD_OPTION(error, "a mask cannot be called 'body', which means the whole body");
        }
    }
    return HORDE_OK;
}

static horde_status check_settings(const horde_bake_settings *settings, horde_error *error) {
    const horde_bake_desc *desc = &settings->desc;
    if (desc->tolerance > 0 && desc->frames_per_second > 0) {
        return BAD_OPTION(error, "give a tolerance or a frame rate, not both");
    }
    if (desc->height > 0 && settings->extras.scale > 0) {
        return BAD_OPTION(error, "give a height or a scale, not both");
    }
    for (size_t i = 0; desc->clips && i < desc->clip_count; i++) {
        const horde_bake_clip *clip = &desc->clips[i];
        HORDE_TRY(HORDE_CHECK_RESERVED(clip, "horde_bake_clip", error));
        if (clip->source && clip->to > 0 && clip->to < clip->from) {
            return BAD_OPTION(error, "clip '%s' is trimmed from %g s to %g s, which is earlier", clip->source,
                              clip->from, clip->to);
        }
    }
    HORDE_TRY(check_record(horde_bake_options, (const char *)settings, error));
    return check_extras(&settings->extras, error);
}

/* The caller's names replace the recipe's. The caller's records go after the recipe's, since later ones win. */
static horde_status merge_list(horde_job *job, const horde_option *option, horde_option_list *own,
                               const horde_option_list *recipe) {
    if (!own->count) {
        *own = *recipe;
    } else if (option->fields && recipe->count) {
        char *items = horde_job_allocate(job, recipe->count + own->count, option->item_size);
        if (!items) {
            return HORDE_OUT_OF_MEMORY(job->error);
        }
        memcpy(items, recipe->items, recipe->count * option->item_size);
        memcpy(items + recipe->count * option->item_size, own->items, own->count * option->item_size);
        *own = (horde_option_list){items, recipe->count + own->count};
    }
    return HORDE_OK;
}

static horde_status merge_recipe(horde_job *job, horde_bake_settings *settings, horde_bake_settings *recipe) {
    static const horde_bake_desc unset;
    /* These pairs exclude each other, so either one from the caller overrides both. */
    if (settings->desc.tolerance > 0 || settings->desc.frames_per_second > 0) {
        recipe->desc.tolerance = recipe->desc.frames_per_second = 0;
    }
    if (settings->desc.height > 0 || settings->extras.scale > 0) {
        recipe->desc.height = recipe->extras.scale = 0;
    }
    for (const horde_option *option = horde_bake_options; option->type; option++) {
        void *own = (char *)settings + option->offset, *from_recipe = (char *)recipe + option->offset;
        if (option->item_size) {
            HORDE_TRY(option->key ? merge_list(job, option, own, from_recipe) : HORDE_OK);
        } else if (memcmp(own, &unset, option->size) == 0) {
            memcpy(own, from_recipe, option->size);
        }
    }
    return HORDE_OK;
}

static horde_status apply_recipe(horde_job *job, horde_bake_settings *settings) {
    const char *path = settings->desc.recipe;
    horde_bake_settings recipe = {0};
    horde_error cause = {0};
    HORDE_TRY(horde_read_recipe(job, &settings->desc, &recipe));
    horde_status status = check_settings(&recipe, &cause);
    if (status != HORDE_OK) {
        return HORDE_FAIL(job->error, status, "%s: %s", path, cause.message);
    }
    if (!recipe.desc.inputs.count && !settings->desc.inputs.count) {
        return BAD_OPTION(job->error, "%s: it has no \"inputs\", and no model was given beside it", path);
    }
    return merge_recipe(job, settings, &recipe);
}

horde_status horde_resolve_options(horde_job *job, const horde_bake_desc *desc) {
    horde_bake_settings settings = {0};
    if (desc) {
        HORDE_TRY(HORDE_CHECK_RESERVED(desc, "horde_bake_desc", job->error));
        settings.desc = *desc;
        settings.extras = desc->extras ? *desc->extras : settings.extras;
        HORDE_TRY(check_settings(&settings, job->error));
    }
    if (settings.desc.recipe) {
        HORDE_TRY(apply_recipe(job, &settings));
    }
    job->desc = settings.desc;
    job->extras = settings.extras;
    job->desc.extras = &job->extras;
    if (job->desc.inputs.count == 0) {
        return BAD_OPTION(job->error, "there is no model to bake: horde_bake_desc has neither inputs nor a recipe");
    }
    if (job->desc.tolerance == 0 && job->desc.frames_per_second == 0) {
        job->desc.tolerance = 1;
    }
    if (job->desc.threads == 0) {
        job->desc.threads = (uint32_t)omp_get_max_threads();
    }
    return HORDE_OK;
}

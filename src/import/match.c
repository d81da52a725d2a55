/* Matches each node of a file of clips (the lender) to a node of the model, by name. */
#include "import/lend.h"
#include "import/text.h"

#include <stdlib.h>

/* Among nodes with the same name, only this many are scored, which keeps matching from taking quadratic time. */
enum {
    MAX_CANDIDATES = 64
};

typedef struct named_node {
    const char *name;
    uint32_t node;
    uint32_t skip; /* in the first of a run of equal names: how many from here on are known to be taken */
} named_node;

typedef struct node_matcher {
    horde_source *lender;
    const horde_rig *model;
    uint32_t *matches;
    bool *taken;
    uint32_t *model_children, *lender_children;
} node_matcher;

/* What is left of a name without its namespace, letter case and punctuation, all of which exporters change. */
static horde_status normalize_name(horde_source *source, const char *name, const char **result) {
    for (const char *at = name; *at; at++) {
        name = (*at == ':' || *at == '|') && at[1] ? at + 1 : name;
    }
    const char *mixamo = horde_find_word(name, "mixamorig");
    if (mixamo) {
        name = mixamo + strlen("mixamorig");
        name += strspn(name, "0123456789");
    } else if (horde_starts_with(name, "Armature_")) {
        name += strlen("Armature_");
    }
    char *plain;
    HORDE_SCRATCH(source, plain, strlen(name) + 1);
    *result = plain;
    for (; *name; name++) {
        if (!strchr(" _.-", *name)) {
            *plain++ = horde_lower_case(*name);
        }
    }
    return HORDE_OK;
}

static int compare_named(const void *a, const void *b) {
    const named_node *left = a, *right = b;
    int order = strcmp(left->name, right->name);
    return order ? order : (left->node > right->node) - (left->node < right->node);
}

static uint32_t first_with_name(const named_node *sorted, uint32_t count, const char *name) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2;
        if (strcmp(sorted[middle].name, name) < 0) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

/* Tells apart nodes of one name: by their parent above all, then by whether they have children. */
static int match_score(const node_matcher *matcher, uint32_t lent, uint32_t candidate) {
    uint32_t parent = matcher->lender->rig.nodes[lent].parent;
    uint32_t expected = parent == HORDE_NONE ? HORDE_NONE : matcher->matches[parent];
    bool same_parent = matcher->model->nodes[candidate].parent == expected;
    uint32_t children = matcher->lender_children[lent], other_children = matcher->model_children[candidate];
    return 4 * same_parent + 2 * (!children == !other_children) + (children == other_children);
}

static void match_one(node_matcher *matcher, named_node *sorted, uint32_t lent, const char *name) {
    uint32_t count = matcher->model->node_count, first = first_with_name(sorted, count, name);
    if (first == count) {
        return;
    }
    uint32_t at = first + sorted[first].skip;
    while (at < count && matcher->taken[sorted[at].node]) {
        at++;
    }
    sorted[first].skip = at - first;
    int best = *name ? -1 : 3; /* a node with no name needs the same parent */
    for (uint32_t end = at + MAX_CANDIDATES; at < count && at < end && strcmp(sorted[at].name, name) == 0; at++) {
        int score = match_score(matcher, lent, sorted[at].node);
        if (!matcher->taken[sorted[at].node] && score > best) {
            best = score;
            matcher->matches[lent] = sorted[at].node;
        }
    }
    if (matcher->matches[lent] != HORDE_NONE) {
        matcher->taken[matcher->matches[lent]] = true;
    }
}

static horde_status match_by_name(node_matcher *matcher, bool exactly) {
    horde_source *lender = matcher->lender;
    named_node *sorted;
    HORDE_SCRATCH(lender, sorted, matcher->model->node_count);
    for (uint32_t i = 0; i < matcher->model->node_count; i++) {
        sorted[i] = (named_node){matcher->model->nodes[i].name, i, 0};
        HORDE_TRY(exactly ? HORDE_OK : normalize_name(lender, sorted[i].name, &sorted[i].name));
    }
    qsort(sorted, matcher->model->node_count, sizeof *sorted, compare_named);
    for (uint32_t i = 0; i < lender->rig.node_count; i++) {
        const char *name = lender->rig.nodes[i].name;
        if (matcher->matches[i] == HORDE_NONE) {
            HORDE_TRY(exactly ? HORDE_OK : normalize_name(lender, name, &name));
            match_one(matcher, sorted, i, name);
        }
    }
    return HORDE_OK;
}

static horde_status count_children(horde_source *source, const horde_rig *rig, uint32_t **counts) {
    HORDE_SCRATCH(source, *counts, rig->node_count);
    for (uint32_t i = 0; i < rig->node_count; i++) {
        if (rig->nodes[i].parent != HORDE_NONE) {
            (*counts)[rig->nodes[i].parent]++;
        }
    }
    return HORDE_OK;
}

/* For joints with no names. Matching by order is only safe if the hierarchy is the model's; otherwise none match. */
static void match_by_order(const horde_rig *lent, const horde_rig *model, uint32_t *matches) {
    bool alike = lent->joint_count <= model->joint_count;
    for (uint32_t i = 0; alike && i < lent->joint_count; i++) {
        uint32_t node = lent->joints[i].node, parent = lent->nodes[node].parent;
        matches[node] = model->joints[i].node;
        uint32_t found = model->nodes[matches[node]].parent;
        matches[parent] = i ? matches[parent] : found; /* the first joint's parent may be anything */
        alike = matches[parent] == found;
    }
    if (!alike) {
        memset(matches, 0xFF, lent->node_count * sizeof *matches);
    }
}

horde_status horde_match_nodes(horde_source *lender, const horde_rig *model, uint32_t *matches) {
    node_matcher matcher = {.lender = lender, .model = model, .matches = matches};
    memset(matches, 0xFF, lender->rig.node_count * sizeof *matches);
    if (lender->joints_by_order) {
        match_by_order(&lender->rig, model, matches);
        return HORDE_OK;
    }
    HORDE_SCRATCH(lender, matcher.taken, model->node_count);
    HORDE_TRY(count_children(lender, model, &matcher.model_children));
    HORDE_TRY(count_children(lender, &lender->rig, &matcher.lender_children));
    HORDE_TRY(match_by_name(&matcher, true));
    return match_by_name(&matcher, false);
}

/* What a joint's name says about the part of a humanoid that it is. */
#ifndef HORDE_IMPORT_RETARGET_NAMES_H
#define HORDE_IMPORT_RETARGET_NAMES_H

#include "import/retarget/bones.h"

#include <stdbool.h>

/* A name as lowercase words, without its namespace and its side: "rig:LeftUpLeg_02" is " up leg 02 ". */
typedef struct horde_joint_name {
    char words[96];
    bool left, right;
} horde_joint_name;

horde_joint_name horde_parse_joint_name(const char *name);

/* `words` is a list with a space after each. */
bool horde_has_any_word(const horde_joint_name *name, const char *words);

/* 0 if no convention gives this name to the bone; otherwise higher the surer it is. */
int horde_rate_name(const horde_joint_name *name, uint32_t bone);

#endif

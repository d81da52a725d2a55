/* Where a rig's joints and vertices are, worked out without the retargeter's code. */
#ifndef HORDE_TESTS_IMPORT_POSING_H
#define HORDE_TESTS_IMPORT_POSING_H

#include "import/rig.h"

#include <cglm/struct.h>

typedef struct posed_rig {
    const horde_rig *rig;
    mat4s world[256]; /* by node */
} posed_rig;

/* `clip` may be NULL, for the rest pose. `fraction` goes from 0 to 1 over the clip. */
void pose_rig(posed_rig *pose, const horde_rig *rig, const horde_rig_clip *clip, double fraction);
/* Of the last node with this name, which must exist. */
mat4s joint_matrix(const posed_rig *pose, const char *name);
vec3s joint_position(const posed_rig *pose, const char *name);
vec3s joint_span(const posed_rig *pose, const char *from, const char *to);
/* The height of the lowest vertex of any skinned mesh. */
float lowest_point(const posed_rig *pose);
float degrees_between(vec3s a, vec3s b);

#endif

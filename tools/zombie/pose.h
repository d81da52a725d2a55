/* A pose as an animator's controls, and the joint rotations that they lead to. */
#ifndef ZOMBIE_POSE_H
#define ZOMBIE_POSE_H

#include "skeleton.h"

/* Positive angles bow forward, turn to its left and lean to its right. */
typedef struct angles {
    float pitch, yaw, roll;
} angles;

/* Arms are aimed in the model's space, so they stay level however the body leans. */
typedef struct arm_pose {
    float raise;       /* 0 hangs, 90 points ahead, 180 points up */
    float spread;      /* away from the body */
    float bend;        /* the fraction of its length that is given up by bending the elbow */
    float elbow_out;   /* turns the elbow from below the arm to beside it */
    float droop, curl; /* of the wrist and of the fingers */
    vec3s hold;        /* a place for the wrist, */
    float holding;     /* and how firmly it stays there, from 0 to 1 */
} arm_pose;

typedef struct leg_pose {
    vec3s sole;     /* the spot below the ankle when the foot lies flat */
    float heel_up;  /* rolls over the toes; if negative, back over the heel */
    float turn_out; /* of the foot and the knee */
} leg_pose;

typedef struct pose {
    vec3s position; /* of the hips */
    angles hips, back, head, tie;
    float jaw;
    float eyes_up; /* at 90 they have rolled back out of sight */
    arm_pose arms[2];
    leg_pose legs[2];
    float lift, tumble; /* raise the whole posed body, and roll it backwards about the hips */
} pose;

/* Gives each joint's rotation relative to its parent. */
void pose_solve(const pose *controls, versors rotations[JOINT_COUNT]);

#endif

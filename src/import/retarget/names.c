#include "import/retarget/names.h"

#include <horde/horde.h>

#include <string.h>

enum {
    SUREST = 16
};

/* The names of each bone in VRM, and then how its name ends in other conventions, the least ambiguous first. */
static const struct {
    const char *vrm, *endings;
} known[HORDE_LITTLE + 1] = {
    [HORDE_HIPS] = {"hips ", "hips pelvis hip "},
    [HORDE_CHEST] = {"upperChest ", "upperchest chest torso spine "},
    [HORDE_NECK] = {"neck ", "neck spine004 "},
    [HORDE_HEAD] = {"head ", "head spine006 "},
    [HORDE_THIGH] = {"UpperLeg ", "upperleg upleg thigh legupper thighbend leg hip "},
    [HORDE_SHIN] = {"LowerLeg ", "lowerleg calf shin leglower lowleg downleg knee leg "},
    [HORDE_FOOT] = {"Foot ", "ankle foot "},
    [HORDE_TOES] = {"Toes ", "toebase toes toe ball foot "},
    [HORDE_UPPER_ARM] = {"UpperArm ", "upperarm uparm armupper arm shoulder "},
    [HORDE_FOREARM] = {"LowerArm ", "lowerarm forearm armlower lowarm downarm forearmbend elbow "},
    [HORDE_HAND] = {"Hand ", "hand wrist fist "},
    [HORDE_SHOULDER] = {"Shoulder ", "clavicle collar shoulder "},
    [HORDE_THUMB] = {"ThumbMetacarpal ThumbProximal ", "thumb thumbmetacarpal thumbproximal finger0 "},
    [HORDE_INDEX] = {"IndexProximal ", "index indexfinger indexproximal finger1 "},
    [HORDE_MIDDLE] = {"MiddleProximal ", "middle middlefinger middleproximal finger2 "},
    [HORDE_RING] = {"RingProximal ", "ring ringfinger ringproximal finger3 "},
    [HORDE_LITTLE] = {"LittleProximal ", "pinky little pinkyfinger littlefinger littleproximal finger4 "},
};

/* Where `word` comes in a list that has a space after each, from 1; or 0. */
static int place_in_list(const char *list, const char *word, size_t length) {
    for (int place = 1; *list; place++, list = strchr(list, ' ') + 1) {
        if (strcspn(list, " ") == length && memcmp(list, word, length) == 0) {
            return place;
        }
    }
    return 0;
}

uint32_t horde_find_bone(const char *name) {
    bool left = strncmp(name, "left", 4) == 0, right = strncmp(name, "right", 5) == 0;
    name += left ? 4 : right ? 5 : 0;
    for (uint32_t bone = 0; bone <= HORDE_LITTLE; bone++) {
        if ((left || right) == (bone >= HORDE_THIGH) && place_in_list(known[bone].vrm, name, strlen(name))) {
            return right ? bone + HORDE_RIGHT : bone;
        }
    }
    const char *unneeded =
        left || right
            ? "Eye ThumbIntermediate ThumbDistal IndexIntermediate IndexDistal MiddleIntermediate MiddleDistal "
              "RingIntermediate RingDistal LittleIntermediate LittleDistal "
            : "spine chest jaw ";
    return place_in_list(unneeded, name, strlen(name)) ? HORDE_BONE_COUNT : HORDE_NONE;
}

typedef enum letter_kind {
    SEPARATOR,
    DIGIT,
    LOWER,
    UPPER
} letter_kind;

static letter_kind kind_of(char letter) {
    return letter >= '0' && letter <= '9'   ? DIGIT
           : letter >= 'A' && letter <= 'Z' ? UPPER
           : letter >= 'a' && letter <= 'z' ? LOWER
                                            : SEPARATOR;
}

/* A capital starts a word after a small letter, and before one: "LUpperArm" is "L", "Upper" and "Arm". */
static size_t word_length(const char *text) {
    size_t length = 1;
    for (;; length++) {
        letter_kind last = kind_of(text[length - 1]), next = kind_of(text[length]);
        bool goes_on = next == UPPER ? last == UPPER && kind_of(text[length + 1]) != LOWER
                                     : next == last || (next == LOWER && last == UPPER);
        if (!goes_on) {
            return length;
        }
    }
}

/* Takes a side off the front of a word, as in "l", "left" or "leftarm", and returns how many letters that was. */
static size_t take_side(horde_joint_name *name, const char *word, size_t length) {
    size_t left = strncmp(word, "left", 4) == 0 ? 4 : length == 1 && *word == 'l';
    size_t right = strncmp(word, "right", 5) == 0 ? 5 : length == 1 && *word == 'r';
    if (left || right) {
        name->left = left > 0;
        name->right = right > 0;
    }
    return left + right;
}

horde_joint_name horde_parse_joint_name(const char *name) {
    horde_joint_name parsed = {.words = " "};
    size_t size = strlen(name), room = sizeof parsed.words / 2 - 1, used = 1;
    name += size > room ? size - room : 0; /* the end says the most */
    for (const char *at = name; *at; at++) {
        name = (*at == ':' || *at == '|') && at[1] ? at + 1 : name;
    }
    for (size_t length; *name; name += length) {
        length = kind_of(*name) == SEPARATOR ? 1 : word_length(name);
        char word[sizeof parsed.words] = "";
        for (size_t i = 0; i < length; i++) {
            word[i] = (char)(kind_of(name[i]) == UPPER ? name[i] - 'A' + 'a' : name[i]);
        }
        size_t side = take_side(&parsed, word, length);
        if (kind_of(*name) != SEPARATOR && side < length) {
            memcpy(parsed.words + used, word + side, length - side);
            used += length - side;
            parsed.words[used++] = ' ';
        }
    }
    return parsed;
}

bool horde_has_any_word(const horde_joint_name *name, const char *words) {
    for (const char *at = name->words + 1; *at; at = strchr(at, ' ') + 1) {
        if (place_in_list(words, at, strcspn(at, " "))) {
            return true;
        }
    }
    return false;
}

/* Tries each run of whole words that only numbers follow, since any prefix may come before and exporters add numbers.
 */
int horde_rate_name(const horde_joint_name *name, uint32_t bone) {
    bool right = bone > HORDE_LITTLE, left = bone >= HORDE_THIGH && !right;
    if (name->left != left || name->right != right) {
        return 0;
    }
    const char *endings = known[right ? bone - HORDE_RIGHT : bone].endings;
    int best = 0;
    for (const char *start = name->words + 1; *start; start = strchr(start, ' ') + 1) {
        char joined[sizeof name->words];
        size_t length = 0;
        for (const char *at = start; *at; at++) {
            if (*at != ' ') {
                joined[length++] = *at;
            } else if (!at[strspn(at, " 0123456789")]) {
                int place = place_in_list(endings, joined, length);
                best = place && SUREST - place > best ? SUREST - place : best;
            }
        }
    }
    return best;
}

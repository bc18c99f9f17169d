// Fracas: decides who can execute, counter or grab whom. C99 or C++. docs/embedding.md is the guide.
//
// Make a kernel and give it actions and sets. Then each frame: fracas_load, fracas_pair, and fracas_slots for each cast.
//
// Failures   A call that can fail returns a FracasStatus, and fracas_message() says what was wrong and where.
// Pointers   One may be NULL only where that is said, or with a count of 0. Strings are UTF-8 and end in a zero. The
//            kernel copies what it is given, and keeps only callbacks and their contexts.
// Results    A list or a text goes into a buffer with room for `capacity` items. `count`, which may be NULL, gets how
//            many there are, a text's closing zero included. If they do not fit, the buffer is left as it was and the
//            status is FRACAS_STATUS_SHORT_BUFFER. Only a single result may be written over the call's own input.
// Units      Positions and directions are in the host's axes and units. Every other length is in centimetres and ends
//            in _cm, so one set of definitions serves every engine. Angles are in degrees.
// Threads    Fracas starts none. Kernels share nothing. Calls that take a const kernel may overlap one another; any
//            other overlap on one kernel gives FRACAS_STATUS_IN_USE. A call needs up to 128 KB of stack,
//            and whatever its callbacks need.
// Callbacks  They must return normally, with no exception or longjmp, and cannot call into their own kernel. Rules,
//            scorers and walls must be pure: they may be asked the same thing many times, in any order.
//
// Generated from capi/src; edit that instead. MIT or Apache-2.0, at your option.

#ifndef FRACAS_H
#define FRACAS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// No body, or no team. No body may have it as its id.
#define FRACAS_NONE UINT32_MAX

/// A FracasColumn for one field of an array of structs, such as FRACAS_FIELD(soldiers, feet). Give a vector's data().
#define FRACAS_FIELD(array, field) \
    fracas_column(FRACAS_IS_NULL(array) ? NULL : &(array)[0].field, sizeof((array)[0]), sizeof((array)[0].field))

/// A FracasColumn for a plain array of values.
#define FRACAS_ARRAY(array) fracas_column((array), sizeof((array)[0]), sizeof((array)[0]))

/// An empty vector's data may be null. As a function, the test draws no warning for an array, which never is.
static inline bool FRACAS_IS_NULL(const void *pointer) { return !pointer; }

/// Goes up whenever a struct or a function changes so that programs must be compiled again.
#define FRACAS_ABI_VERSION 1

/// The most roles that an action can have.
#define FRACAS_MAX_ROLES 8

/// How a call ended. Unless a status says otherwise, a call that fails has changed nothing.
enum FracasStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It worked. A refused request is ordinary gameplay, and counts as this.
    FRACAS_STATUS_OK = 0,
    /// A pointer, number, enum value, stride, string or definition is unusable.
    FRACAS_STATUS_BAD_ARGUMENT = 1,
    /// This kernel has no such body, name or handle.
    FRACAS_STATUS_NOT_FOUND = 2,
    /// JSON or RON text is malformed or holds a bad definition. The message gives its line and column.
    FRACAS_STATUS_BAD_TEXT = 3,
    /// The results do not fit. Only their count was written; call again with that much room.
    FRACAS_STATUS_SHORT_BUFFER = 4,
    /// A body's numbers are unusable. If this call set them, the body is kept but takes no part until it is mended.
    FRACAS_STATUS_LEFT_OUT = 5,
    /// Another call is using this kernel, on another thread or further up the stack of a callback.
    FRACAS_STATUS_IN_USE = 6,
    /// The header and the library differ in `FRACAS_ABI_VERSION`.
    FRACAS_STATUS_WRONG_VERSION = 7,
    /// There is no memory for a new kernel.
    FRACAS_STATUS_OUT_OF_MEMORY = 8,
    /// A fault in Fracas itself. From now on the kernel may give only this status; destroy it.
    FRACAS_STATUS_PANICKED = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FracasStatus FracasStatus;
#else
typedef uint32_t FracasStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// One of the host's axes, and which way along it.
enum FracasAxis
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    FRACAS_AXIS_X = 0,
    FRACAS_AXIS_Y = 1,
    FRACAS_AXIS_Z = 2,
    FRACAS_AXIS_NEG_X = 3,
    FRACAS_AXIS_NEG_Y = 4,
    FRACAS_AXIS_NEG_Z = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FracasAxis FracasAxis;
#else
typedef uint8_t FracasAxis;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// An instruction set. All give the same answers.
enum FracasBackend
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The fastest that this CPU has.
    FRACAS_BACKEND_BEST = 0,
    /// SSE2 or NEON.
    FRACAS_BACKEND_PORTABLE = 1,
    /// On x86-64.
    FRACAS_BACKEND_AVX2 = 2,
    /// On x86-64, from Ice Lake and Zen 4 on.
    FRACAS_BACKEND_AVX512 = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FracasBackend FracasBackend;
#else
typedef uint8_t FracasBackend;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// How an action finds its anchor from its cast.
enum FracasAnchorMode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// On the feet and facing of the anchor role, who does not travel.
    FRACAS_ANCHOR_MODE_AT_ROLE = 0,
    /// On the mean of the cast's feet, so that everyone travels.
    FRACAS_ANCHOR_MODE_CENTROID = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FracasAnchorMode FracasAnchorMode;
#else
typedef uint8_t FracasAnchorMode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// How a picker chooses. Ties go to the closest, then to the lowest id.
enum FracasPickerKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The asker's target, at any distance. It has no settings.
    FRACAS_PICKER_KIND_CURRENT_TARGET = 0,
    /// The closest body.
    FRACAS_PICKER_KIND_PROXIMITY_SCAN = 1,
    /// The body whose blow lands first.
    FRACAS_PICKER_KIND_SOONEST_IMPACT = 2,
    /// The best sum of distance, angle and tag scores.
    FRACAS_PICKER_KIND_SCORED = 3,
    /// The best score from a callback that was given to `fracas_set_scorer`.
    FRACAS_PICKER_KIND_CUSTOM = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FracasPickerKind FracasPickerKind;
#else
typedef uint8_t FracasPickerKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Why a body is left out.
enum FracasFlaw
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It is not finite, or is more than 300 km out on some axis.
    FRACAS_FLAW_POSITION = 1,
    /// It is not finite, or has no direction on the ground.
    FRACAS_FLAW_FACING = 2,
    /// It is negative or not finite.
    FRACAS_FLAW_RADIUS = 3,
    /// The time to impact is NaN.
    FRACAS_FLAW_IMPACT = 4,
    /// Another body has the same id.
    FRACAS_FLAW_REPEATED_ID = 5,
    /// Its id is `FRACAS_NONE`.
    FRACAS_FLAW_NO_ID = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FracasFlaw FracasFlaw;
#else
typedef uint8_t FracasFlaw;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Whom a search keeps. Allies share a team; everyone else is an enemy.
enum FracasTeams
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Everyone who is neither an ally nor listed by the asker as never its enemy.
    FRACAS_TEAMS_ENEMIES = 0,
    /// Only allies.
    FRACAS_TEAMS_ALLIES = 1,
    /// Everyone.
    FRACAS_TEAMS_ANY = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FracasTeams FracasTeams;
#else
typedef uint8_t FracasTeams;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Why nothing fits. The order is that of the checks, and a request reports the latest that any row reached.
enum FracasRefusal
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It was not refused.
    FRACAS_REFUSAL_NONE = 0,
    /// The asker's own numbers are unusable.
    FRACAS_REFUSAL_LEFT_OUT = 1,
    /// Its set has no enabled row.
    FRACAS_REFUSAL_NO_OPTIONS = 2,
    /// The asker fails the row's owner tags or its role's tags.
    FRACAS_REFUSAL_OWNER_TAGS = 3,
    /// Nobody targetable is within the radius and the arc.
    FRACAS_REFUSAL_NO_CANDIDATES = 4,
    /// The team filter allows nobody in range.
    FRACAS_REFUSAL_TEAM = 5,
    /// The asker is busy, or everyone allowed is.
    FRACAS_REFUSAL_ALREADY_PAIRING = 6,
    /// Nobody free has the tags for the picker or for a required role.
    FRACAS_REFUSAL_TARGET_TAGS = 7,
    /// A rule vetoed everyone who has the tags.
    FRACAS_REFUSAL_CANDIDATE_RULE = 8,
    /// There are too few bodies for the required roles.
    FRACAS_REFUSAL_MISSING_ROLES = 9,
    /// A rule vetoed the cast.
    FRACAS_REFUSAL_PICK_RULE = 10,
    /// Someone is too far from their slot.
    FRACAS_REFUSAL_TOO_FAR = 11,
    /// Someone would have to turn too far.
    FRACAS_REFUSAL_WRONG_FACING = 12,
    /// A wall or a bystander is on a slot.
    FRACAS_REFUSAL_SLOT_BLOCKED = 13,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FracasRefusal FracasRefusal;
#else
typedef uint8_t FracasRefusal;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// How an explanation is written.
enum FracasStyle
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Lines for a log, as `fracas pair --explain` prints them.
    FRACAS_STYLE_PLAIN = 0,
    /// One object for a tool, as `fracas pair --explain --json` has it.
    FRACAS_STYLE_JSON = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FracasStyle FracasStyle;
#else
typedef uint8_t FracasStyle;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// How a capture is written.
enum FracasSyntax
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    FRACAS_SYNTAX_JSON = 0,
    FRACAS_SYNTAX_RON = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FracasSyntax FracasSyntax;
#else
typedef uint8_t FracasSyntax;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// How to draw a shape.
enum FracasForm
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// About `from`, through `to`.
    FRACAS_FORM_CIRCLE = 0,
    /// The part of that circle's disc that lies within `half_angle` of `to`.
    FRACAS_FORM_SECTOR = 1,
    /// From `from` to `to`.
    FRACAS_FORM_LINE = 2,
    /// The same, with a head at `to`.
    FRACAS_FORM_ARROW = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FracasForm FracasForm;
#else
typedef uint8_t FracasForm;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What a shape stands for, which suggests its colour.
enum FracasMeaning
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Where the request looked.
    FRACAS_MEANING_SEARCH = 0,
    /// Where the row's picker looked.
    FRACAS_MEANING_PICKER = 1,
    /// A body that has a role, and no fault in it. Usually green.
    FRACAS_MEANING_SEATED = 2,
    /// A body that does not. Its label says why. Usually red.
    FRACAS_MEANING_RULED_OUT = 3,
    /// What the slots are measured from.
    FRACAS_MEANING_ANCHOR = 4,
    /// Where a role must stand, and the way that it must face.
    FRACAS_MEANING_SLOT = 5,
    /// The way from a member to its slot.
    FRACAS_MEANING_TRAVEL = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum FracasMeaning FracasMeaning;
#else
typedef uint8_t FracasMeaning;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Definitions, bodies and an index over them, which together answer requests.
typedef struct FracasKernel FracasKernel;

/// The axes and units of every position and direction that goes in or comes out.
typedef struct FracasFrame {
    /// 100 for metres. From 1e-6 to 1e6.
    double centimetres_per_unit;
    /// Where a character looks when it is not turned.
    FracasAxis forward;
    /// That character's right hand.
    FracasAxis right;
    /// Away from the ground.
    FracasAxis up;
} FracasFrame;

/// A share of the kernel's work. Any thread may call it, and it needs 128 KB of stack.
typedef void (*FracasTask)(void *data);

/// The host's job system. Left zero, all work stays on the calling thread. Answers never depend on it.
///
/// It is used for loading from 32,768 bodies on, `fracas_find` from 8,192 requests and `fracas_gather` from 4,096 areas.
typedef struct FracasJobs {
    /// Passed to `run`. It must outlive the kernel.
    void *context;
    /// A parallel for: calls `task(data)` up to `count` times, and returns only when no call is running or still to
    /// start. Each call takes work from one queue until it is empty, so calls never wait for one another.
    void (*run)(void *context, uint32_t count, FracasTask task, void *data);
    /// How many threads can work at once, the calling one included: 1 to 1,024.
    uint32_t threads;
} FracasJobs;

/// The host's allocator: both functions, or neither for the system's. With a job system, they are also called from its
/// threads.
typedef struct FracasAllocator {
    /// Passed to both functions. It must outlive the kernel.
    void *context;
    /// `alignment` is a power of two from 16 to 4096, and `size` a multiple of it. Returning NULL fails
    /// `fracas_create`, and in any other call aborts the process, as running out of system memory does.
    void *(*allocate)(void *context, size_t size, size_t alignment);
    /// Gets the size and alignment that the block was allocated with.
    void (*deallocate)(void *context, void *block, size_t size, size_t alignment);
} FracasAllocator;

/// How to make a kernel. Start from `fracas_default_kernel_def`.
typedef struct FracasKernelDef {
    /// The host's axes and units.
    struct FracasFrame frame;
    /// By default none.
    struct FracasJobs jobs;
    /// By default the system's.
    struct FracasAllocator allocator;
    /// One block to allocate now and serve every later call from; see `fracas_bytes_to_reserve`. What does not fit
    /// comes from the allocator. With 0, the default, buffers grow as needed and are then kept.
    size_t reserved_bytes;
    /// By default the best.
    FracasBackend backend;
    /// Shows that it came from its default function. Leave it as it is.
    uint8_t seal;
} FracasKernelDef;

/// How much memory a kernel uses.
typedef struct FracasMemory {
    /// In use now, in the reserve or outside it.
    size_t bytes;
    /// The most that has been in use at once.
    size_t peak_bytes;
    /// How many blocks have had to come from the allocator, for want of room in the reserve.
    uint64_t allocator_calls;
} FracasMemory;

/// A tag such as `State.Staggered`. Like every handle, it lasts as long as its kernel and means nothing to another.
typedef struct FracasTag {
    /// Zero is none.
    uint32_t id;
} FracasTag;

/// A list of strings. Zero is the empty list.
typedef struct FracasNames {
    const char *const *names;
    size_t count;
} FracasNames;

/// One part in an action, and its slot in the formation. Start from `fracas_default_role_def`.
typedef struct FracasRoleDef {
    /// What rows call this role.
    const char *name;
    /// A body needs all of these tags to take the role.
    struct FracasNames required_tags;
    /// A body with any of these tags cannot take the role.
    struct FracasNames blocked_tags;
    /// How far the slot is ahead of the anchor, within 10 km.
    float forward_cm;
    /// How far it is to the anchor's right.
    float right_cm;
    /// The slot's facing, turned to the right of the anchor's.
    float yaw;
    /// Whether the action needs this role. Default true.
    bool required;
    /// Shows that it came from its default function. Leave it as it is.
    uint8_t seal;
} FracasRoleDef;

/// A move that two or more characters play together. Start from `fracas_default_action_def`.
typedef struct FracasActionDef {
    /// Their order is that of a cast and of its slots.
    const struct FracasRoleDef *roles;
    /// 2 to 8.
    size_t role_count;
    /// The required role that the anchor stands on. NULL is the first.
    const char *anchor_role;
    /// A role that the anchor turns toward once it is seated, or NULL.
    const char *face_toward;
    /// A last turn of the whole formation about the anchor.
    float formation_yaw;
    /// How far anyone may stand from their slot. Default 200; 0 lifts the limit.
    float max_slot_distance_cm;
    /// How far anyone may have to turn. 0, the default, lifts the limit.
    float max_slot_yaw;
    /// Where the formation stands when the request gives no anchor. Default at a role.
    FracasAnchorMode anchor_mode;
    /// Refuse a cast when a wall or a bystander is on one of its slots.
    bool require_clear_slots;
    /// Shows that it came from its default function. Leave it as it is.
    uint8_t seal;
} FracasActionDef;

/// A registered action.
typedef struct FracasAction {
    /// Zero is none.
    uint32_t id;
} FracasAction;

/// What a scored picker adds for holding a tag.
typedef struct FracasTagScore {
    /// The tag's name.
    const char *tag;
    /// Within a million of zero. Negative is a penalty.
    float score;
} FracasTagScore;

/// How a row chooses its main body. Start from `fracas_default_picker_def`.
typedef struct FracasPickerDef {
    /// It sees only bodies with all of these tags.
    struct FracasNames required_tags;
    /// Scored: what holding tags earns.
    const struct FracasTagScore *tag_scores;
    /// Scored: how many `tag_scores` there are.
    size_t tag_score_count;
    /// Custom: the scorer's name.
    const char *scorer;
    /// How far it looks, whatever the request's radius. Default 300.
    float radius_cm;
    /// How far to each side it looks. Default 90; 180 is all round.
    float half_angle;
    /// With fewer bodies to choose from it picks nobody. At least 1, the default.
    uint32_t min_targets;
    /// The most that `fracas_targets` lists; a row takes only the best. Default 1; 0 lifts the limit.
    uint32_t max_targets;
    /// Soonest impact: ignore blows that land later than this. 0, the default, lifts the limit.
    float max_seconds;
    /// Scored: earned in full on the asker's spot, falling to nothing at the radius. Default 1.
    float distance_weight;
    /// Scored: earned in full straight ahead, half to the side and not at all behind. Default 1.
    float angle_weight;
    /// Settings that are marked for another kind are ignored.
    FracasPickerKind kind;
    /// Shows that it came from its default function. Leave it as it is.
    uint8_t seal;
} FracasPickerDef;

/// One option in a set: an action, the asker's part in it, and when it applies. Start from `fracas_default_row_def`.
typedef struct FracasRowDef {
    /// A registered action's name.
    const char *action;
    /// The required role that the asker takes.
    const char *owner_role;
    /// The asker needs all of these tags.
    struct FracasNames required_owner_tags;
    /// The asker must have none of these tags.
    struct FracasNames blocked_owner_tags;
    /// The main body needs all of these tags.
    struct FracasNames required_target_tags;
    /// The main body must have none of these tags.
    struct FracasNames blocked_target_tags;
    /// Chooses the main body before the other roles are filled, or NULL.
    const struct FracasPickerDef *picker;
    /// The role of the picked body. NULL is the first that it suits, required roles first.
    const char *target_role;
    /// The names, as given to `fracas_set_rule`, of the rules that can veto a candidate or a cast.
    struct FracasNames rules;
    /// Only the fitting rows of the highest priority compete.
    int32_t priority;
    /// The row's share in a draw among near ties. Default 1.
    float weight;
    /// A disabled row is skipped but keeps its number. Default true.
    bool enabled;
    /// Shows that it came from its default function. Leave it as it is.
    uint8_t seal;
} FracasRowDef;

/// A list of rows that a request can try.
typedef struct FracasSet {
    /// Zero is none.
    uint32_t id;
} FracasSet;

/// A registered picker.
typedef struct FracasPicker {
    /// Zero is none.
    uint32_t id;
} FracasPicker;

/// A registered row.
typedef struct FracasRow {
    /// Zero is none.
    uint32_t id;
} FracasRow;

/// What a row is.
typedef struct FracasRowInfo {
    /// The set that it was registered in. The row of a solo set has none.
    struct FracasSet set;
    /// Its place there, from 0, disabled rows included.
    uint32_t number;
    /// Its action.
    struct FracasAction action;
    /// How many roles that has.
    uint32_t role_count;
    /// The place in a cast of the role that the asker takes.
    uint32_t owner_role;
    /// As it was registered.
    int32_t priority;
    /// As it was registered.
    float weight;
} FracasRowInfo;

/// One value for each body, in the host's own memory. `FRACAS_FIELD` and `FRACAS_ARRAY` fill one in.
typedef struct FracasColumn {
    /// The first body's value. It need not be aligned.
    const void *data;
    /// The bytes from one body's value to the next, at least `size`.
    size_t stride;
    /// The bytes of one value, which tell its type. With 0 the column is not given.
    size_t size;
} FracasColumn;

/// Where the host keeps its bodies. Start from zero; a column that is not given takes its default.
///
/// A *vector* is three floats or three doubles, and may be padded to four. A *number* is a float or a double. An
/// *integer* has 1, 2 or 4 bytes, so a bool or an enum will do. Only a value's size is known here, so one of
/// another type but the same size, such as an int for a number, is misread.
typedef struct FracasBodies {
    /// Up to 4,000,000.
    size_t count;
    /// Vectors: each one's feet. Required.
    struct FracasColumn positions;
    /// Vectors of any length: where each looks. Required.
    struct FracasColumn facings;
    /// Integers, unique and the same on every peer, since they break ties. By default each body's index.
    struct FracasColumn ids;
    /// Integers. All ones (-1), the default, is no team, which is everyone's enemy.
    struct FracasColumn teams;
    /// Integers, whose bits stand for the tags given to `fracas_set_flag_tags`. Other bits are ignored.
    struct FracasColumn flags;
    /// Arrays of `FracasTag`, aligned, each ending early at a zero. They load more slowly than flags.
    struct FracasColumn tags;
    /// Integers: not zero for one that is in a paired action. By default nobody is.
    struct FracasColumn busy;
    /// Integers: not zero for one that searches see. By default all are seen.
    struct FracasColumn targetable;
    /// Numbers: the room that each takes on a slot. Default 35.
    struct FracasColumn radii_cm;
    /// Numbers: the time until each one's blow lands. Negative, the default, or infinite where none is on its way.
    struct FracasColumn seconds_to_impact;
    /// Integers: the id that each one's current-target picker takes. All ones (-1), the default, is nobody, so make
    /// them wider than any id needs.
    struct FracasColumn targets;
} FracasBodies;

/// A position in the host's frame, within 300 km of the origin on each axis.
typedef struct FracasPoint {
    double x;
    double y;
    double z;
} FracasPoint;

/// A direction in the host's frame.
typedef struct FracasVector {
    float x;
    float y;
    float z;
} FracasVector;

/// A place to stand and a way to face.
typedef struct FracasPose {
    /// For the feet.
    struct FracasPoint position;
    /// Going in, it may have any length, and its upward part is ignored. A slot's is a unit vector on the ground.
    struct FracasVector facing;
} FracasPose;

/// One character. Start from `fracas_default_body`.
typedef struct FracasBody {
    /// Its feet, and where it looks.
    struct FracasPose pose;
    /// Unique, and the same on every peer: the lowest id wins a tie, and ids key the draws.
    uint32_t id;
    /// With `FRACAS_NONE`, the default, it is everyone's enemy.
    uint32_t team;
    /// Bits that stand for the tags given to `fracas_set_flag_tags`. They read back as 0; see `fracas_has_tag`.
    uint32_t flags;
    /// The id that its current-target picker takes. Default `FRACAS_NONE`.
    uint32_t target;
    /// The room that it takes on a slot. Default 35.
    float radius_cm;
    /// The time until its blow lands. Negative, the default, or infinite where none is on its way.
    float seconds_to_impact;
    /// Whether searches see it. Default true.
    bool targetable;
    /// Whether it is in a paired action.
    bool busy;
    /// Shows that it came from its default function. Leave it as it is.
    uint8_t seal;
} FracasBody;

/// A body that takes no part: no search sees it, and its own requests are refused.
typedef struct FracasLeftOut {
    uint32_t id;
    FracasFlaw flaw;
} FracasLeftOut;

/// Who takes each role of an action.
typedef struct FracasCast {
    /// By the role's place in its action. `FRACAS_NONE` fills an empty role, and the places after the last.
    uint32_t ids[8];
} FracasCast;

/// Vetoes candidates or casts for the rows that name it. Line of sight is such a rule. Start from zero.
typedef struct FracasRule {
    /// Passed to both functions.
    void *context;
    /// Whether `asker` may cast `body`, which has passed the tag tests. NULL allows all.
    bool (*allows_candidate)(void *context, uint32_t asker, uint32_t body);
    /// Whether a cast may go on to placement. It is asked again for each optional role that is tried. NULL allows all.
    bool (*allows_cast)(void *context,
                        uint32_t asker,
                        struct FracasRow row,
                        struct FracasAction action,
                        const struct FracasCast *cast);
    /// Whether the job system's threads may call it. `fracas_find` uses them only if all of a kernel's callbacks agree.
    bool thread_safe;
} FracasRule;

/// Scores the bodies that a custom picker finds. Start from zero.
typedef struct FracasScorer {
    /// Passed to the function.
    void *context;
    /// Higher is better. NaN or an infinity passes over the body.
    float (*score)(void *context, uint32_t asker, uint32_t body);
    /// As in `FracasRule`.
    bool thread_safe;
} FracasScorer;

/// The level's solid things, for actions that require clear slots. Start from zero.
typedef struct FracasWalls {
    /// Passed to the function.
    void *context;
    /// Whether a body with its feet at `slot`, in the host's frame, would overlap a wall.
    bool (*blocks)(void *context, const struct FracasPoint *slot, float radius_cm);
    /// As in `FracasRule`.
    bool thread_safe;
} FracasWalls;

/// One character's wish to start a paired action. Start from `fracas_default_request`.
typedef struct FracasRequest {
    /// The id of the body that asks.
    uint32_t asker;
    /// The rows to try.
    struct FracasSet set;
    /// How far it searches. Default 400.
    float gather_radius_cm;
    /// How far to each side it searches. Default 180, all round.
    float gather_half_angle;
    /// Rows that fit at most this much worse than the best enter the draw. Default 25; 0 means no draw.
    float fit_epsilon_cm;
    /// Whom it searches for. Default enemies.
    FracasTeams teams;
    /// Ignore the asker's own busy mark, to chain actions. An earlier claim in the same batch still refuses it.
    bool excuse_busy;
    /// Shows that it came from its default function. Leave it as it is.
    uint8_t seal;
    /// A fixed place for the formation, in place of the action's anchor mode, or NULL.
    const struct FracasPose *anchor;
} FracasRequest;

/// The outcome of one request. A refused one has no row, action or cast.
typedef struct FracasAnswer {
    /// Who takes each role.
    struct FracasCast cast;
    /// The row that fits.
    struct FracasRow row;
    /// Its action: what to play.
    struct FracasAction action;
    /// The largest distance from a cast member to its slot.
    float fit_cm;
    /// `FRACAS_REFUSAL_NONE` if a row fits.
    FracasRefusal refusal;
} FracasAnswer;

/// A radius and an arc about a point.
typedef struct FracasArea {
    /// Its middle, and the way that its arc opens.
    struct FracasPose pose;
    /// Measured in 3D, and inclusive.
    float radius_cm;
    /// To each side, measured on the ground. 180 is all round.
    float half_angle;
} FracasArea;

/// Something to draw on the ground, in the host's axes and units.
typedef struct FracasShape {
    /// Its middle, or where it starts.
    struct FracasPoint from;
    /// The point of its edge that it faces, or where it ends.
    struct FracasPoint to;
    /// The distance between those: its radius or its length.
    double size;
    /// A sector's, to each side. 180 for anything else.
    float half_angle;
    /// The body that it is about, or `FRACAS_NONE`.
    uint32_t body;
    /// How to draw it.
    FracasForm form;
    /// What it stands for.
    FracasMeaning meaning;
    /// What to write beside it, in UTF-8 with a closing zero. Most are empty, and one that was cut short ends in "...".
    char label[158];
} FracasShape;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/// Says what was wrong with the last call that failed on this thread, in UTF-8. It is never NULL, and lasts until the
/// thread's next failure.
const char *fracas_message(void);

/// The library's release, such as "0.1.0".
const char *fracas_version(void);

/// Given `FRACAS_ABI_VERSION`, says whether the library matches this header. Call it before anything else wherever
/// the shared library could have been replaced. Its signature never changes.
FracasStatus fracas_check_version(uint32_t abi_version);

/// Settings for a kernel in a frame such as `fracas_frame_unity()`, with no threads and the system's allocator.
struct FracasKernelDef fracas_default_kernel_def(struct FracasFrame frame);

/// Makes an empty kernel. Pass `FRACAS_ABI_VERSION` first.
FracasStatus fracas_create(uint32_t abi_version, const struct FracasKernelDef *def, struct FracasKernel **kernel);

/// Frees a kernel and all its memory. NULL is ignored.
FracasStatus fracas_destroy(struct FracasKernel *kernel);

/// The instruction set that a kernel runs on, which is never `FRACAS_BACKEND_BEST`.
FracasStatus fracas_get_backend(const struct FracasKernel *kernel, FracasBackend *backend);

/// A `reserved_bytes` for up to this many bodies, and requests in one batch, with ordinary content.
///
/// Thousands of rows or tags, a pile of bodies on one spot, or a large capture can need more; `fracas_get_memory` tells.
size_t fracas_bytes_to_reserve(size_t bodies,
                               size_t requests);

/// Reports a kernel's memory.
FracasStatus fracas_get_memory(const struct FracasKernel *kernel, struct FracasMemory *memory);

/// Centimetres; +X forward, +Y right, +Z up.
struct FracasFrame fracas_frame_unreal(void);

/// Metres; +Z forward, +X right, +Y up.
struct FracasFrame fracas_frame_unity(void);

/// Metres; -Z forward, +X right, +Y up.
struct FracasFrame fracas_frame_godot(void);

/// Registers the actions and sets of a scene file's text, all or none. The rest must be well formed, and is ignored.
///
/// `text` holds `size` bytes of JSON or RON, in UTF-8 or in UTF-16 with a byte-order mark, and at most 256 MiB.
/// `file_name` is never opened: it appears in messages, and its extension tells the syntax.
FracasStatus fracas_add_text(struct FracasKernel *kernel, const char *file_name, const void *text, size_t size);

/// The handle of a dotted name such as "State.Staggered", which it registers if it is new. Holding it also satisfies
/// "State".
FracasStatus fracas_add_tag(struct FracasKernel *kernel, const char *name, struct FracasTag *tag);

/// Names the tag that each bit of a body's flags stands for, from the lowest, for up to 32. Bodies that are already in
/// keep their tags.
FracasStatus fracas_set_flag_tags(struct FracasKernel *kernel, const struct FracasTag *tags, size_t count);

/// A required role on the anchor, open to anyone.
struct FracasRoleDef fracas_default_role_def(const char *name);

/// An action with these roles and default settings.
struct FracasActionDef fracas_default_action_def(const struct FracasRoleDef *roles, size_t role_count);

/// Registers an action under a new name. `action` may be NULL.
FracasStatus fracas_add_action(struct FracasKernel *kernel,
                               const char *name,
                               const struct FracasActionDef *def,
                               struct FracasAction *action);

/// An enabled, ungated row in which the asker takes `owner_role` of `action`.
struct FracasRowDef fracas_default_row_def(const char *action, const char *owner_role);

/// Registers a set of rows under a new name. `set` may be NULL.
FracasStatus fracas_add_set(struct FracasKernel *kernel,
                            const char *name,
                            const struct FracasRowDef *rows,
                            size_t count,
                            struct FracasSet *set);

/// The rows of several sets, in order, as one. Asking again gives the same handle and allocates nothing.
///
/// A solo set, or one from `fracas_with_picker`, cannot be joined: join first, and add the picker after.
FracasStatus fracas_join_sets(struct FracasKernel *kernel,
                              const struct FracasSet *sets,
                              size_t count,
                              struct FracasSet *joined);

/// A set of one ungated row, in which the asker takes `owner_role` of an action. Asking again gives the same handle.
FracasStatus fracas_solo_set(struct FracasKernel *kernel,
                             struct FracasAction action,
                             const char *owner_role,
                             struct FracasSet *set);

/// A picker of one kind, with default settings.
struct FracasPickerDef fracas_default_picker_def(FracasPickerKind kind);

/// Registers a new picker, for `fracas_with_picker` and `fracas_targets`.
FracasStatus fracas_add_picker(struct FracasKernel *kernel,
                               const struct FracasPickerDef *def,
                               struct FracasPicker *picker);

/// A set whose rows use `picker` where they have none of their own. Asking again gives the same handle.
FracasStatus fracas_with_picker(struct FracasKernel *kernel,
                                struct FracasSet set,
                                struct FracasPicker picker,
                                struct FracasSet *picking);

/// The action that was registered under a name.
FracasStatus fracas_get_action(const struct FracasKernel *kernel, const char *name, struct FracasAction *action);

/// The set that was registered under a name.
FracasStatus fracas_get_set(const struct FracasKernel *kernel, const char *name, struct FracasSet *set);

/// A role's place in an action, which is also its place in a cast and among the slots.
FracasStatus fracas_get_role(const struct FracasKernel *kernel,
                             struct FracasAction action,
                             const char *name,
                             uint32_t *role);

/// A set's rows in order, disabled ones too.
FracasStatus fracas_get_rows(const struct FracasKernel *kernel,
                             struct FracasSet set,
                             struct FracasRow *rows,
                             size_t capacity,
                             size_t *count);

/// Describes a row.
FracasStatus fracas_get_row_info(const struct FracasKernel *kernel, struct FracasRow row, struct FracasRowInfo *info);

/// An action's name.
FracasStatus fracas_get_action_name(const struct FracasKernel *kernel,
                                    struct FracasAction action,
                                    char *name,
                                    size_t capacity,
                                    size_t *count);

/// The name of the role at a place in an action.
FracasStatus fracas_get_role_name(const struct FracasKernel *kernel,
                                  struct FracasAction action,
                                  uint32_t role,
                                  char *name,
                                  size_t capacity,
                                  size_t *count);

/// The name of the set that a row was registered in. It is empty for the row of a solo set.
FracasStatus fracas_get_row_set_name(const struct FracasKernel *kernel,
                                     struct FracasRow row,
                                     char *name,
                                     size_t capacity,
                                     size_t *count);

/// A tag's dotted name.
FracasStatus fracas_get_tag_name(const struct FracasKernel *kernel,
                                 struct FracasTag tag,
                                 char *name,
                                 size_t capacity,
                                 size_t *count);

/// A column of values of `size` bytes that start at `data`, `stride` bytes apart.
struct FracasColumn fracas_column(const void *data, size_t stride, size_t size);

/// Replaces every body. The host's memory is read during the call, and not after it.
///
/// A body with unusable numbers, a repeated id or the id `FRACAS_NONE` is left out, which changes no other answer and does not fail the call.
/// `left_out` gets how many there are, and may be NULL.
FracasStatus fracas_load(struct FracasKernel *kernel,
                         const struct FracasBodies *bodies,
                         size_t *left_out);

/// A free, targetable body with no team or tags, and a pose still to be set.
struct FracasBody fracas_default_body(uint32_t id);

/// Adds a body with its flags and these tags, or replaces the one with its id.
///
/// The first search after any body is added, moved or removed indexes them all again, so do those first.
FracasStatus fracas_insert(struct FracasKernel *kernel,
                           const struct FracasBody *body,
                           const struct FracasTag *tags,
                           size_t tag_count);

/// Removes a body.
FracasStatus fracas_remove(struct FracasKernel *kernel, uint32_t id);

/// Moves and turns a body. An unusable pose leaves it out until the next good one.
FracasStatus fracas_set_pose(struct FracasKernel *kernel, uint32_t id, const struct FracasPose *pose);

/// Marks a body as in a paired action, or free again.
FracasStatus fracas_set_busy(struct FracasKernel *kernel, uint32_t id, bool busy);

/// Shows a body to searches, or hides it.
FracasStatus fracas_set_targetable(struct FracasKernel *kernel, uint32_t id, bool targetable);

/// Moves a body to a team, or with `FRACAS_NONE` to none.
FracasStatus fracas_set_team(struct FracasKernel *kernel, uint32_t id, uint32_t team);

/// Replaces all of a body's tags, those from its flags too.
FracasStatus fracas_set_tags(struct FracasKernel *kernel, uint32_t id, const struct FracasTag *tags, size_t count);

/// Sets the id that a body's current-target picker takes, or `FRACAS_NONE`.
FracasStatus fracas_set_target(struct FracasKernel *kernel, uint32_t id, uint32_t target);

/// Sets the time until a body's blow lands. Negative or infinite means that none is on its way.
FracasStatus fracas_set_seconds_to_impact(struct FracasKernel *kernel, uint32_t id, float seconds);

/// Sets the room that a body takes on a slot.
FracasStatus fracas_set_radius(struct FracasKernel *kernel, uint32_t id, float radius_cm);

/// Lists the ids that a body's searches for enemies never keep. The list lasts, through loads, while that id stays in.
FracasStatus fracas_set_never_enemies(struct FracasKernel *kernel, uint32_t id, const uint32_t *others, size_t count);

/// Reads a body back as it is stored: its position to 1/64 cm, and its facing flattened onto the ground.
/// Its tags are no part of that, so inserting the result again would drop them.
FracasStatus fracas_get_body(const struct FracasKernel *kernel, uint32_t id, struct FracasBody *body);

/// Whether a body holds a tag, or one below it.
FracasStatus fracas_has_tag(const struct FracasKernel *kernel, uint32_t id, struct FracasTag tag, bool *has_tag);

/// Every body's id, in no particular order.
FracasStatus fracas_get_ids(const struct FracasKernel *kernel, uint32_t *ids, size_t capacity, size_t *count);

/// The bodies that are left out, and why.
FracasStatus fracas_get_left_out(const struct FracasKernel *kernel,
                                 struct FracasLeftOut *left_out,
                                 size_t capacity,
                                 size_t *count);

/// Gives the kernel a rule under the name that rows use, in place of any other of that name. NULL removes it.
///
/// A request for a set that names a missing rule or scorer fails. A kernel holds up to 256 of each.
FracasStatus fracas_set_rule(struct FracasKernel *kernel, const char *name, const struct FracasRule *rule);

/// Gives the kernel a scorer under the name that custom pickers use. NULL removes it.
FracasStatus fracas_set_scorer(struct FracasKernel *kernel, const char *name, const struct FracasScorer *scorer);

/// Gives the kernel the level's walls. With NULL, as at first, only bystanders block a slot.
FracasStatus fracas_set_walls(struct FracasKernel *kernel, const struct FracasWalls *walls);

/// A request with default settings. For a crowd, make one and copy it, changing only the asker.
struct FracasRequest fracas_default_request(uint32_t asker, struct FracasSet set);

/// A refusal's name in files and in the commands' output, such as "too_far", or "unknown". It is never NULL.
const char *fracas_refusal_name(FracasRefusal refusal);

/// A cast with every role empty, to fill in for `fracas_check`.
struct FracasCast fracas_default_cast(void);

/// Gives each request its top-ranked row, as if it were the only one. Nothing is drawn and nobody is claimed, so it
/// suits prompts and AI. `answers` gets one for each request, in order.
///
/// Every asker must be in the kernel: one that is not fails the whole batch, so drop the requests of the despawned.
FracasStatus fracas_find(struct FracasKernel *kernel,
                         const struct FracasRequest *requests,
                         size_t request_count,
                         struct FracasAnswer *answers,
                         size_t capacity);

/// Serves the requests in order. Each draws among its near ties, and its cast is busy for all later ones.
///
/// An equal `seed` and `tick` draw alike on every machine. Claims end with the call: mark each cast busy for as long as
/// its action lasts.
FracasStatus fracas_pair(struct FracasKernel *kernel,
                         const struct FracasRequest *requests,
                         size_t request_count,
                         uint64_t seed,
                         uint64_t tick,
                         struct FracasAnswer *answers,
                         size_t capacity);

/// Lists every row that fits one request, by priority, then fit, then order. The first is what `fracas_find` gives.
FracasStatus fracas_ranked(struct FracasKernel *kernel,
                           const struct FracasRequest *request,
                           struct FracasAnswer *answers,
                           size_t capacity,
                           size_t *count);

/// Lists the ids that a picker would choose from, best first, up to its `max_targets`. The list is empty if it finds
/// fewer than its `min_targets`.
FracasStatus fracas_targets(struct FracasKernel *kernel,
                            uint32_t asker,
                            struct FracasPicker picker,
                            FracasTeams teams,
                            uint32_t *ids,
                            size_t capacity,
                            size_t *count);

/// Lists every body in each area, whatever its team or marks, in rising order of id.
///
/// The lists follow one another in `ids`. `ends` has room for `area_count` numbers, and gets where each list ends.
FracasStatus fracas_gather(struct FracasKernel *kernel,
                           const struct FracasArea *areas,
                           size_t area_count,
                           uint32_t *ends,
                           uint32_t *ids,
                           size_t capacity,
                           size_t *count);

/// Where each role of a cast must stand and face, from where its members are now. Every role gets a slot, filled or
/// not, so room for `FRACAS_MAX_ROLES` is always enough.
///
/// `anchor` is the request's, or NULL if it had none. `origin` gets what the slots are measured from, and may be NULL.
FracasStatus fracas_slots(const struct FracasKernel *kernel,
                          struct FracasRow row,
                          const struct FracasCast *cast,
                          const struct FracasPose *anchor,
                          struct FracasPose *origin,
                          struct FracasPose *slots,
                          size_t capacity,
                          size_t *count);

/// Where an action's slots are at a given anchor, whoever is cast. `origin` may be NULL.
FracasStatus fracas_slots_at(const struct FracasKernel *kernel,
                             struct FracasAction action,
                             const struct FracasPose *anchor,
                             struct FracasPose *origin,
                             struct FracasPose *slots,
                             size_t capacity,
                             size_t *count);

/// Puts a cast of the host's own through a row's tags, rules, placement and clear slots. `anchor` may be NULL.
///
/// Whoever takes the row's owner role counts as the asker. Nobody else may be busy, nor the asker unless
/// `excuse_busy` is set. There is no search, so range, teams and being targetable do not matter.
FracasStatus fracas_check(struct FracasKernel *kernel,
                          struct FracasRow row,
                          const struct FracasCast *cast,
                          const struct FracasPose *anchor,
                          bool excuse_busy,
                          struct FracasAnswer *answer);

/// Says why `fracas_find` answers a request as it does, row by row and body by body.
FracasStatus fracas_explain_find(struct FracasKernel *kernel,
                                 const struct FracasRequest *request,
                                 FracasStyle style,
                                 char *text,
                                 size_t capacity,
                                 size_t *count);

/// Says why `fracas_pair` answers the request at `place` as it does, given the claims of those before it. Ask before
/// marking that call's casts busy.
FracasStatus fracas_explain_pair(struct FracasKernel *kernel,
                                 const struct FracasRequest *requests,
                                 size_t request_count,
                                 uint64_t seed,
                                 uint64_t tick,
                                 size_t place,
                                 FracasStyle style,
                                 char *text,
                                 size_t capacity,
                                 size_t *count);

/// Writes a scene file that gives these requests the same answers: the definitions that they use, the bodies near them
/// and what the callbacks said. `fracas pair FILE --explain ID` studies it without the game.
FracasStatus fracas_capture(struct FracasKernel *kernel,
                            const struct FracasRequest *requests,
                            size_t request_count,
                            uint64_t seed,
                            uint64_t tick,
                            FracasSyntax syntax,
                            char *text,
                            size_t capacity,
                            size_t *count);

/// Draws how `fracas_find` fares with one row of a request: where it looks, each body's verdict with its reason, and
/// the slots if it gets that far. A zeroed `row` means the one that gives the answer.
FracasStatus fracas_sketch_search(struct FracasKernel *kernel,
                                  const struct FracasRequest *request,
                                  struct FracasRow row,
                                  struct FracasShape *shapes,
                                  size_t capacity,
                                  size_t *count);

/// Draws an action's anchor and slots, and the way to each from where its member is now. Keep what `fracas_slots` gave
/// as the action started, and call this on each frame. It makes at most 1 + 3 x `FRACAS_MAX_ROLES` shapes.
FracasStatus fracas_sketch_slots(const struct FracasKernel *kernel,
                                 struct FracasAction action,
                                 const struct FracasCast *cast,
                                 const struct FracasPose *origin,
                                 const struct FracasPose *slots,
                                 size_t slot_count,
                                 struct FracasShape *shapes,
                                 size_t capacity,
                                 size_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FRACAS_H */

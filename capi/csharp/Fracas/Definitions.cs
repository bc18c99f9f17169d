using System;
using static Fracas.Native;

namespace Fracas
{
    // For definitions that are built in code. A setting that is left null keeps the library's default.

    /// <summary>See <see cref="FracasRoleDef"/>.</summary>
    public sealed unsafe class RoleDef
    {
        public string Name;
        public float ForwardCm, RightCm, Yaw;
        public bool? Required;
        public string[] RequiredTags, BlockedTags;

        public RoleDef(string name) => Name = name;

        internal FracasRoleDef ToNative(Temporaries temp)
        {
            FracasRoleDef def = fracas_default_role_def(temp.String(Name));
            (def.forward_cm, def.right_cm, def.yaw) = (ForwardCm, RightCm, Yaw);
            def.required = Required ?? def.required;
            def.required_tags = temp.Names(RequiredTags);
            def.blocked_tags = temp.Names(BlockedTags);
            return def;
        }
    }

    /// <summary>See <see cref="FracasActionDef"/>.</summary>
    public sealed unsafe class ActionDef
    {
        public RoleDef[] Roles;
        public FracasAnchorMode AnchorMode;
        public string AnchorRole, FaceToward;
        public float FormationYaw, MaxSlotYaw;
        public float? MaxSlotDistanceCm;
        public bool RequireClearSlots;

        public ActionDef(params RoleDef[] roles) => Roles = roles;

        internal FracasActionDef ToNative(Temporaries temp)
        {
            FracasActionDef def = fracas_default_action_def(temp.Array(Roles, role => role.ToNative(temp)), (nuint)Roles.Length);
            (def.anchor_mode, def.formation_yaw, def.max_slot_yaw) = (AnchorMode, FormationYaw, MaxSlotYaw);
            def.anchor_role = temp.String(AnchorRole);
            def.face_toward = temp.String(FaceToward);
            def.max_slot_distance_cm = MaxSlotDistanceCm ?? def.max_slot_distance_cm;
            def.require_clear_slots = RequireClearSlots;
            return def;
        }
    }

    /// <summary>See <see cref="FracasRowDef"/>.</summary>
    public sealed unsafe class RowDef
    {
        public string Action, OwnerRole, TargetRole;
        public string[] RequiredOwnerTags, BlockedOwnerTags, RequiredTargetTags, BlockedTargetTags, Rules;
        public PickerDef Picker;
        public int Priority;
        public float? Weight;
        public bool? Enabled;

        public RowDef(string action, string ownerRole) => (Action, OwnerRole) = (action, ownerRole);

        internal FracasRowDef ToNative(Temporaries temp)
        {
            FracasRowDef def = fracas_default_row_def(temp.String(Action), temp.String(OwnerRole));
            def.required_owner_tags = temp.Names(RequiredOwnerTags);
            def.blocked_owner_tags = temp.Names(BlockedOwnerTags);
            def.required_target_tags = temp.Names(RequiredTargetTags);
            def.blocked_target_tags = temp.Names(BlockedTargetTags);
            def.rules = temp.Names(Rules);
            def.picker = Picker == null ? null : temp.Array(new[] { Picker }, picker => picker.ToNative(temp));
            def.target_role = temp.String(TargetRole);
            (def.priority, def.weight, def.enabled) = (Priority, Weight ?? def.weight, Enabled ?? def.enabled);
            return def;
        }
    }

    /// <summary>See <see cref="FracasPickerDef"/>.</summary>
    public sealed unsafe class PickerDef
    {
        public FracasPickerKind Kind;
        public float? RadiusCm, HalfAngle, DistanceWeight, AngleWeight;
        public uint? MinTargets, MaxTargets;
        public float MaxSeconds;
        public string[] RequiredTags;
        public (string Tag, float Score)[] TagScores;
        public string Scorer;

        public PickerDef(FracasPickerKind kind) => Kind = kind;

        internal FracasPickerDef ToNative(Temporaries temp)
        {
            FracasPickerDef def = fracas_default_picker_def(Kind);
            (def.radius_cm, def.half_angle) = (RadiusCm ?? def.radius_cm, HalfAngle ?? def.half_angle);
            (def.min_targets, def.max_targets) = (MinTargets ?? def.min_targets, MaxTargets ?? def.max_targets);
            (def.distance_weight, def.angle_weight) = (DistanceWeight ?? def.distance_weight, AngleWeight ?? def.angle_weight);
            def.max_seconds = MaxSeconds;
            def.required_tags = temp.Names(RequiredTags);
            var scores = TagScores ?? Array.Empty<(string Tag, float Score)>();
            def.tag_scores = temp.Array(scores, it => new FracasTagScore { tag = temp.String(it.Tag), score = it.Score });
            def.tag_score_count = (nuint)scores.Length;
            def.scorer = temp.String(Scorer);
            return def;
        }
    }
}

using System;
using static Fracas.Native;

namespace Fracas
{
    public sealed unsafe partial class Kernel
    {
        /// <summary>Replaces every body, reading straight from the game's arrays.</summary>
        /// <returns>How many are left out; see <see cref="GetLeftOut"/>.</returns>
        public int Load(in Bodies bodies)
        {
            int count = bodies.Positions.Count;
            fixed (byte* positions = bodies.Positions, facings = bodies.Facings, ids = bodies.Ids, teams = bodies.Teams,
                flags = bodies.Flags, tags = bodies.Tags, busy = bodies.Busy, targetable = bodies.Targetable,
                radii = bodies.RadiiCm, impacts = bodies.SecondsToImpact, targets = bodies.Targets)
            {
                var native = new FracasBodies
                {
                    count = (nuint)count,
                    positions = bodies.Positions.At(positions, count, nameof(Bodies.Positions)),
                    facings = bodies.Facings.At(facings, count, nameof(Bodies.Facings)),
                    ids = bodies.Ids.At(ids, count, nameof(Bodies.Ids)),
                    teams = bodies.Teams.At(teams, count, nameof(Bodies.Teams)),
                    flags = bodies.Flags.At(flags, count, nameof(Bodies.Flags)),
                    tags = bodies.Tags.At(tags, count, nameof(Bodies.Tags)),
                    busy = bodies.Busy.At(busy, count, nameof(Bodies.Busy)),
                    targetable = bodies.Targetable.At(targetable, count, nameof(Bodies.Targetable)),
                    radii_cm = bodies.RadiiCm.At(radii, count, nameof(Bodies.RadiiCm)),
                    seconds_to_impact = bodies.SecondsToImpact.At(impacts, count, nameof(Bodies.SecondsToImpact)),
                    targets = bodies.Targets.At(targets, count, nameof(Bodies.Targets)),
                };
                nuint leftOut;
                Check(fracas_load(Handle, &native, &leftOut));
                return (int)leftOut;
            }
        }

        public void Insert(FracasBody body, ReadOnlySpan<FracasTag> tags = default)
        {
            fixed (FracasTag* first = &First(tags)) Check(fracas_insert(Handle, &body, first, (nuint)tags.Length));
        }

        public void Remove(uint id) => Check(fracas_remove(Handle, id));
        public void SetPose(uint id, FracasPose pose) => Check(fracas_set_pose(Handle, id, &pose));
        public void SetBusy(uint id, bool busy) => Check(fracas_set_busy(Handle, id, busy));
        public void SetTargetable(uint id, bool targetable) => Check(fracas_set_targetable(Handle, id, targetable));
        public void SetTeam(uint id, uint team) => Check(fracas_set_team(Handle, id, team));
        public void SetTarget(uint id, uint target) => Check(fracas_set_target(Handle, id, target));
        public void SetSecondsToImpact(uint id, float seconds) => Check(fracas_set_seconds_to_impact(Handle, id, seconds));
        public void SetRadius(uint id, float radiusCm) => Check(fracas_set_radius(Handle, id, radiusCm));

        public void SetTags(uint id, ReadOnlySpan<FracasTag> tags)
        {
            fixed (FracasTag* first = &First(tags)) Check(fracas_set_tags(Handle, id, first, (nuint)tags.Length));
        }

        public void SetNeverEnemies(uint id, ReadOnlySpan<uint> others)
        {
            fixed (uint* first = &First(others)) Check(fracas_set_never_enemies(Handle, id, first, (nuint)others.Length));
        }

        public FracasBody GetBody(uint id)
        {
            FracasBody body;
            Check(fracas_get_body(Handle, id, &body));
            return body;
        }

        public bool HasTag(uint id, FracasTag tag)
        {
            bool hasTag;
            Check(fracas_has_tag(Handle, id, tag, &hasTag));
            return hasTag;
        }

        /// <returns>How many there are. If that is more than fit, none was written.</returns>
        public int GetIds(Span<uint> ids)
        {
            nuint count;
            fixed (uint* first = ids) return Counted(fracas_get_ids(Handle, first, (nuint)ids.Length, &count), &count);
        }

        /// <returns>How many there are. If that is more than fit, none was written.</returns>
        public int GetLeftOut(Span<FracasLeftOut> leftOut)
        {
            nuint count;
            fixed (FracasLeftOut* first = leftOut) return Counted(fracas_get_left_out(Handle, first, (nuint)leftOut.Length, &count), &count);
        }
    }
}

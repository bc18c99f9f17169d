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
            using Lease kernel = Use();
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
                    radii_cm = bodies.RadiiCm.At(radii, count, nameof(Bodies.RadiiCm), wantsNumber: true),
                    seconds_to_impact = bodies.SecondsToImpact.At(impacts, count, nameof(Bodies.SecondsToImpact), wantsNumber: true),
                    targets = bodies.Targets.At(targets, count, nameof(Bodies.Targets)),
                };
                nuint leftOut;
                Check(fracas_load(kernel, &native, &leftOut));
                return (int)leftOut;
            }
        }

        public void Insert(FracasBody body, ReadOnlySpan<FracasTag> tags = default)
        {
            using Lease kernel = Use();
            fixed (FracasTag* first = &First(tags)) Check(fracas_insert(kernel, &body, first, (nuint)tags.Length));
        }

        public void Remove(uint id)
        {
            using Lease kernel = Use();
            Check(fracas_remove(kernel, id));
        }

        public void SetPose(uint id, FracasPose pose)
        {
            using Lease kernel = Use();
            Check(fracas_set_pose(kernel, id, &pose));
        }

        public void SetBusy(uint id, bool busy)
        {
            using Lease kernel = Use();
            Check(fracas_set_busy(kernel, id, busy));
        }

        public void SetTargetable(uint id, bool targetable)
        {
            using Lease kernel = Use();
            Check(fracas_set_targetable(kernel, id, targetable));
        }

        public void SetTeam(uint id, uint team)
        {
            using Lease kernel = Use();
            Check(fracas_set_team(kernel, id, team));
        }

        public void SetTarget(uint id, uint target)
        {
            using Lease kernel = Use();
            Check(fracas_set_target(kernel, id, target));
        }

        public void SetSecondsToImpact(uint id, float seconds)
        {
            using Lease kernel = Use();
            Check(fracas_set_seconds_to_impact(kernel, id, seconds));
        }

        public void SetRadius(uint id, float radiusCm)
        {
            using Lease kernel = Use();
            Check(fracas_set_radius(kernel, id, radiusCm));
        }

        public void SetTags(uint id, ReadOnlySpan<FracasTag> tags)
        {
            using Lease kernel = Use();
            fixed (FracasTag* first = &First(tags)) Check(fracas_set_tags(kernel, id, first, (nuint)tags.Length));
        }

        public void SetNeverEnemies(uint id, ReadOnlySpan<uint> others)
        {
            using Lease kernel = Use();
            fixed (uint* first = &First(others)) Check(fracas_set_never_enemies(kernel, id, first, (nuint)others.Length));
        }

        public FracasBody GetBody(uint id)
        {
            using Lease kernel = Use();
            FracasBody body;
            Check(fracas_get_body(kernel, id, &body));
            return body;
        }

        public bool HasTag(uint id, FracasTag tag)
        {
            using Lease kernel = Use();
            bool hasTag;
            Check(fracas_has_tag(kernel, id, tag, &hasTag));
            return hasTag;
        }

        /// <returns>How many there are. If that is more than fit, none was written.</returns>
        public int GetIds(Span<uint> ids)
        {
            using Lease kernel = Use();
            nuint count;
            fixed (uint* first = ids) return Counted(fracas_get_ids(kernel, first, (nuint)ids.Length, &count), &count);
        }

        /// <returns>How many there are. If that is more than fit, none was written.</returns>
        public int GetLeftOut(Span<FracasLeftOut> leftOut)
        {
            using Lease kernel = Use();
            nuint count;
            fixed (FracasLeftOut* first = leftOut) return Counted(fracas_get_left_out(kernel, first, (nuint)leftOut.Length, &count), &count);
        }
    }
}

using System;
using System.Text;
using static Fracas.Native;

namespace Fracas
{
    public sealed unsafe partial class Kernel
    {
        /// <summary>Registers the actions and sets of a JSON or RON scene file. The name appears in errors.</summary>
        public void AddText(string fileName, ReadOnlySpan<byte> text)
        {
            using Lease kernel = Use();
            using var temp = new Temporaries();
            fixed (byte* bytes = &First(text)) Check(fracas_add_text(kernel, temp.String(fileName), bytes, (nuint)text.Length));
        }

        public void AddText(string fileName, string text) => AddText(fileName, Encoding.UTF8.GetBytes(text));

        public FracasTag AddTag(string name)
        {
            using Lease kernel = Use();
            using var temp = new Temporaries();
            FracasTag tag;
            Check(fracas_add_tag(kernel, temp.String(name), &tag));
            return tag;
        }

        /// <summary>Names the tag that each bit of a body's flags stands for, from the lowest.</summary>
        public void SetFlagTags(params string[] names)
        {
            using Lease kernel = Use();
            fixed (FracasTag* tags = Array.ConvertAll(names, AddTag)) Check(fracas_set_flag_tags(kernel, tags, (nuint)names.Length));
        }

        public FracasAction AddAction(string name, ActionDef action)
        {
            using Lease kernel = Use();
            using var temp = new Temporaries();
            FracasActionDef def = action.ToNative(temp);
            FracasAction added;
            Check(fracas_add_action(kernel, temp.String(name), &def, &added));
            return added;
        }

        public FracasSet AddSet(string name, params RowDef[] rows)
        {
            using Lease kernel = Use();
            using var temp = new Temporaries();
            FracasSet set;
            Check(fracas_add_set(kernel, temp.String(name), temp.Array(rows, row => row.ToNative(temp)), (nuint)rows.Length, &set));
            return set;
        }

        public FracasPicker AddPicker(PickerDef picker)
        {
            using Lease kernel = Use();
            using var temp = new Temporaries();
            FracasPickerDef def = picker.ToNative(temp);
            FracasPicker added;
            Check(fracas_add_picker(kernel, &def, &added));
            return added;
        }

        public FracasSet JoinSets(ReadOnlySpan<FracasSet> sets)
        {
            using Lease kernel = Use();
            FracasSet joined;
            fixed (FracasSet* first = &First(sets)) Check(fracas_join_sets(kernel, first, (nuint)sets.Length, &joined));
            return joined;
        }

        public FracasSet SoloSet(FracasAction action, string ownerRole)
        {
            using Lease kernel = Use();
            using var temp = new Temporaries();
            FracasSet set;
            Check(fracas_solo_set(kernel, action, temp.String(ownerRole), &set));
            return set;
        }

        public FracasSet WithPicker(FracasSet set, FracasPicker picker)
        {
            using Lease kernel = Use();
            Check(fracas_with_picker(kernel, set, picker, &set));
            return set;
        }

        public FracasAction GetAction(string name)
        {
            using Lease kernel = Use();
            using var temp = new Temporaries();
            FracasAction action;
            Check(fracas_get_action(kernel, temp.String(name), &action));
            return action;
        }

        public FracasSet GetSet(string name)
        {
            using Lease kernel = Use();
            using var temp = new Temporaries();
            FracasSet set;
            Check(fracas_get_set(kernel, temp.String(name), &set));
            return set;
        }

        public int GetRole(FracasAction action, string name)
        {
            using Lease kernel = Use();
            using var temp = new Temporaries();
            uint role;
            Check(fracas_get_role(kernel, action, temp.String(name), &role));
            return (int)role;
        }

        /// <returns>How many there are. If that is more than fit, none was written.</returns>
        public int GetRows(FracasSet set, Span<FracasRow> rows)
        {
            using Lease kernel = Use();
            nuint count;
            fixed (FracasRow* first = rows) return Counted(fracas_get_rows(kernel, set, first, (nuint)rows.Length, &count), &count);
        }

        public FracasRowInfo GetRowInfo(FracasRow row)
        {
            using Lease kernel = Use();
            FracasRowInfo info;
            Check(fracas_get_row_info(kernel, row, &info));
            return info;
        }

        public string GetActionName(FracasAction action) =>
            Text((kernel, text, capacity, count) => fracas_get_action_name(kernel, action, text, capacity, count));

        public string GetRoleName(FracasAction action, int role) =>
            Text((kernel, text, capacity, count) => fracas_get_role_name(kernel, action, (uint)role, text, capacity, count));

        public string GetRowSetName(FracasRow row) =>
            Text((kernel, text, capacity, count) => fracas_get_row_set_name(kernel, row, text, capacity, count));

        public string GetTagName(FracasTag tag) =>
            Text((kernel, text, capacity, count) => fracas_get_tag_name(kernel, tag, text, capacity, count));

        /// <summary>Gives the kernel a rule under the name that rows use. With neither function, removes it.</summary>
        public void SetRule(string name, CandidateRule allowsCandidate, CastRule allowsCast = null, bool threadSafe = false)
        {
            using Lease kernel = Use();
            using var temp = new Temporaries();
            Callbacks.Hook hook = callbacks.New(allowsCandidate, allowsCast);
            FracasRule rule = hook.AsRule(threadSafe);
            lock (callbacks) Check(callbacks.Settle("rule " + name, hook, fracas_set_rule(kernel, temp.String(name), hook.IsEmpty ? null : &rule)));
        }

        /// <summary>Gives the kernel a scorer under the name that custom pickers use. Null removes it.</summary>
        public void SetScorer(string name, Scorer score, bool threadSafe = false)
        {
            using Lease kernel = Use();
            using var temp = new Temporaries();
            Callbacks.Hook hook = callbacks.New(score);
            FracasScorer scorer = hook.AsScorer(threadSafe);
            lock (callbacks) Check(callbacks.Settle("scorer " + name, hook, fracas_set_scorer(kernel, temp.String(name), hook.IsEmpty ? null : &scorer)));
        }

        /// <summary>Gives the kernel the level's walls. Null removes them.</summary>
        public void SetWalls(Walls blocks, bool threadSafe = false)
        {
            using Lease kernel = Use();
            Callbacks.Hook hook = callbacks.New(blocks);
            FracasWalls walls = hook.AsWalls(threadSafe);
            lock (callbacks) Check(callbacks.Settle("walls", hook, fracas_set_walls(kernel, hook.IsEmpty ? null : &walls)));
        }
    }
}

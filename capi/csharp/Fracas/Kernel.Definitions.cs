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
            using var temp = new Temporaries();
            fixed (byte* bytes = &First(text)) Check(fracas_add_text(Handle, temp.String(fileName), bytes, (nuint)text.Length));
        }

        public void AddText(string fileName, string text) => AddText(fileName, Encoding.UTF8.GetBytes(text));

        public FracasTag AddTag(string name)
        {
            using var temp = new Temporaries();
            FracasTag tag;
            Check(fracas_add_tag(Handle, temp.String(name), &tag));
            return tag;
        }

        /// <summary>Names the tag that each bit of a body's flags stands for, from the lowest.</summary>
        public void SetFlagTags(params string[] names)
        {
            fixed (FracasTag* tags = Array.ConvertAll(names, AddTag)) Check(fracas_set_flag_tags(Handle, tags, (nuint)names.Length));
        }

        public FracasAction AddAction(string name, ActionDef action)
        {
            using var temp = new Temporaries();
            FracasActionDef def = action.ToNative(temp);
            FracasAction added;
            Check(fracas_add_action(Handle, temp.String(name), &def, &added));
            return added;
        }

        public FracasSet AddSet(string name, params RowDef[] rows)
        {
            using var temp = new Temporaries();
            FracasSet set;
            Check(fracas_add_set(Handle, temp.String(name), temp.Array(rows, row => row.ToNative(temp)), (nuint)rows.Length, &set));
            return set;
        }

        public FracasPicker AddPicker(PickerDef picker)
        {
            using var temp = new Temporaries();
            FracasPickerDef def = picker.ToNative(temp);
            FracasPicker added;
            Check(fracas_add_picker(Handle, &def, &added));
            return added;
        }

        public FracasSet JoinSets(ReadOnlySpan<FracasSet> sets)
        {
            FracasSet joined;
            fixed (FracasSet* first = &First(sets)) Check(fracas_join_sets(Handle, first, (nuint)sets.Length, &joined));
            return joined;
        }

        public FracasSet SoloSet(FracasAction action, string ownerRole)
        {
            using var temp = new Temporaries();
            FracasSet set;
            Check(fracas_solo_set(Handle, action, temp.String(ownerRole), &set));
            return set;
        }

        public FracasSet WithPicker(FracasSet set, FracasPicker picker)
        {
            Check(fracas_with_picker(Handle, set, picker, &set));
            return set;
        }

        public FracasAction GetAction(string name)
        {
            using var temp = new Temporaries();
            FracasAction action;
            Check(fracas_get_action(Handle, temp.String(name), &action));
            return action;
        }

        public FracasSet GetSet(string name)
        {
            using var temp = new Temporaries();
            FracasSet set;
            Check(fracas_get_set(Handle, temp.String(name), &set));
            return set;
        }

        public int GetRole(FracasAction action, string name)
        {
            using var temp = new Temporaries();
            uint role;
            Check(fracas_get_role(Handle, action, temp.String(name), &role));
            return (int)role;
        }

        /// <returns>How many there are. If that is more than fit, none was written.</returns>
        public int GetRows(FracasSet set, Span<FracasRow> rows)
        {
            nuint count;
            fixed (FracasRow* first = rows) return Counted(fracas_get_rows(Handle, set, first, (nuint)rows.Length, &count), &count);
        }

        public FracasRowInfo GetRowInfo(FracasRow row)
        {
            FracasRowInfo info;
            Check(fracas_get_row_info(Handle, row, &info));
            return info;
        }

        public string GetActionName(FracasAction action) =>
            Text((text, capacity, count) => fracas_get_action_name(Handle, action, text, capacity, count));

        public string GetRoleName(FracasAction action, int role) =>
            Text((text, capacity, count) => fracas_get_role_name(Handle, action, (uint)role, text, capacity, count));

        public string GetRowSetName(FracasRow row) =>
            Text((text, capacity, count) => fracas_get_row_set_name(Handle, row, text, capacity, count));

        public string GetTagName(FracasTag tag) =>
            Text((text, capacity, count) => fracas_get_tag_name(Handle, tag, text, capacity, count));

        /// <summary>Gives the kernel a rule under the name that rows use. With neither function, removes it.</summary>
        public void SetRule(string name, CandidateRule allowsCandidate, CastRule allowsCast = null, bool threadSafe = false)
        {
            using var temp = new Temporaries();
            Callbacks.Hook hook = callbacks.New(allowsCandidate, allowsCast);
            FracasRule rule = hook.AsRule(threadSafe);
            Check(callbacks.Settle("rule " + name, hook, fracas_set_rule(Handle, temp.String(name), hook.IsEmpty ? null : &rule)));
        }

        /// <summary>Gives the kernel a scorer under the name that custom pickers use. Null removes it.</summary>
        public void SetScorer(string name, Scorer score, bool threadSafe = false)
        {
            using var temp = new Temporaries();
            Callbacks.Hook hook = callbacks.New(score);
            FracasScorer scorer = hook.AsScorer(threadSafe);
            Check(callbacks.Settle("scorer " + name, hook, fracas_set_scorer(Handle, temp.String(name), hook.IsEmpty ? null : &scorer)));
        }

        /// <summary>Gives the kernel the level's walls. Null removes them.</summary>
        public void SetWalls(Walls blocks, bool threadSafe = false)
        {
            Callbacks.Hook hook = callbacks.New(blocks);
            FracasWalls walls = hook.AsWalls(threadSafe);
            Check(callbacks.Settle("walls", hook, fracas_set_walls(Handle, hook.IsEmpty ? null : &walls)));
        }
    }
}

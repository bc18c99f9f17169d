using System;
using System.Runtime.InteropServices;
using static Fracas.Native;

// Safe ways to make and read the generated structs. Their fields are all declared in Native.g.cs.
namespace Fracas
{
    public partial struct FracasFrame
    {
        public static FracasFrame Unity => fracas_frame_unity();
        public static FracasFrame Godot => fracas_frame_godot();
        public static FracasFrame Unreal => fracas_frame_unreal();
    }

    public partial struct FracasPoint
    {
        public FracasPoint(double x, double y, double z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public partial struct FracasVector
    {
        public FracasVector(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public partial struct FracasPose
    {
        public FracasPose(FracasPoint position, FracasVector facing) => (this.position, this.facing) = (position, facing);
    }

    public partial struct FracasBody
    {
        /// <summary>A free, targetable body with no team or tags.</summary>
        public FracasBody(uint id, FracasPose pose)
        {
            this = fracas_default_body(id);
            this.pose = pose;
        }
    }

    public partial struct FracasRequest
    {
        static readonly FracasRequest usual = fracas_default_request(0, default);

        /// <summary>A request with default settings.</summary>
        public FracasRequest(uint asker, FracasSet set)
        {
            this = usual;
            (this.asker, this.set) = (asker, set);
        }
    }

    public unsafe partial struct FracasCast
    {
        /// <summary>A cast with these ids in its first roles.</summary>
        public FracasCast(ReadOnlySpan<uint> members)
        {
            this = fracas_default_cast();
            fixed (uint* first = ids) members.CopyTo(new Span<uint>(first, Kernel.MaxRoles));
        }

        /// <summary>The id in a role, or <see cref="Kernel.None"/>.</summary>
        public uint this[int role] { readonly get => ids[Checked(role)]; set => ids[Checked(role)] = value; }

        static int Checked(int role) => (uint)role < Kernel.MaxRoles ? role : throw new ArgumentOutOfRangeException(nameof(role));
    }

    public partial struct FracasAnswer
    {
        public readonly bool Fits => refusal == FracasRefusal.None;
    }

    public unsafe partial struct FracasShape
    {
        /// <summary>What to write beside it. Most are empty.</summary>
        public string Label { get { fixed (byte* text = label) return Marshal.PtrToStringUTF8((IntPtr)text); } }
    }

    public static unsafe class Refusals
    {
        /// <summary>Its name in files and in the commands' output, such as too_far.</summary>
        public static string Name(this FracasRefusal refusal) => Marshal.PtrToStringUTF8((IntPtr)fracas_refusal_name(refusal));
    }

    // As a key in a dictionary, a handle without these would be boxed at every look-up.
    public partial struct FracasAction : IEquatable<FracasAction>
    {
        public readonly bool Equals(FracasAction other) => id == other.id;
        public override readonly bool Equals(object other) => other is FracasAction handle && Equals(handle);
        public override readonly int GetHashCode() => (int)id;
        public static bool operator ==(FracasAction a, FracasAction b) => a.id == b.id;
        public static bool operator !=(FracasAction a, FracasAction b) => a.id != b.id;
    }

    public partial struct FracasRow : IEquatable<FracasRow>
    {
        public readonly bool Equals(FracasRow other) => id == other.id;
        public override readonly bool Equals(object other) => other is FracasRow handle && Equals(handle);
        public override readonly int GetHashCode() => (int)id;
        public static bool operator ==(FracasRow a, FracasRow b) => a.id == b.id;
        public static bool operator !=(FracasRow a, FracasRow b) => a.id != b.id;
    }

    public partial struct FracasSet : IEquatable<FracasSet>
    {
        public readonly bool Equals(FracasSet other) => id == other.id;
        public override readonly bool Equals(object other) => other is FracasSet handle && Equals(handle);
        public override readonly int GetHashCode() => (int)id;
        public static bool operator ==(FracasSet a, FracasSet b) => a.id == b.id;
        public static bool operator !=(FracasSet a, FracasSet b) => a.id != b.id;
    }

    public partial struct FracasTag : IEquatable<FracasTag>
    {
        public readonly bool Equals(FracasTag other) => id == other.id;
        public override readonly bool Equals(object other) => other is FracasTag handle && Equals(handle);
        public override readonly int GetHashCode() => (int)id;
        public static bool operator ==(FracasTag a, FracasTag b) => a.id == b.id;
        public static bool operator !=(FracasTag a, FracasTag b) => a.id != b.id;
    }
}

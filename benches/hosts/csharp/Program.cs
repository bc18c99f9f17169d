// The benchmark's contender in C#. benches/src/host.rs starts it, and describes what they say to each other.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Text;
using Fracas;

[StructLayout(LayoutKind.Sequential, Size = 64)]
struct Soldier
{
    public uint Id;
    public Vector3 Feet, Forward;
    public uint Team, Flags, Target;
    public float SecondsToImpact;
}

[StructLayout(LayoutKind.Sequential)]
struct Ask
{
    public uint Asker, Set;
}

static class Program
{
    static readonly BinaryReader input = new BinaryReader(new BufferedStream(Console.OpenStandardInput()));
    static readonly BinaryWriter output = new BinaryWriter(new BufferedStream(Console.OpenStandardOutput(), 1 << 16));
    static readonly Kernel kernel = new Kernel(FracasFrame.Unreal);
    static bool pairs, hasPickers;
    static float[] radii;

    static string Text() => Encoding.UTF8.GetString(input.ReadBytes(input.ReadInt32()));

    static T[] Many<T>(int count, Func<T> read) => Enumerable.Range(0, count).Select(_ => read()).ToArray();

    static T[] Structs<T>(int count) where T : struct => MemoryMarshal.Cast<byte, T>(input.ReadBytes(count * Marshal.SizeOf<T>())).ToArray();

    static void Run(Soldier[] soldiers, Ask[] asks, FracasSet[] sets, FracasRequest[] requests, ulong tick, FracasAnswer[] answers)
    {
        var bodies = new Bodies
        {
            Ids = Column.Field(soldiers, (ref Soldier it) => ref it.Id),
            Positions = Column.Field(soldiers, (ref Soldier it) => ref it.Feet),
            Facings = Column.Field(soldiers, (ref Soldier it) => ref it.Forward),
            Teams = Column.Field(soldiers, (ref Soldier it) => ref it.Team),
            Flags = Column.Field(soldiers, (ref Soldier it) => ref it.Flags),
        };
        if (hasPickers)
        {
            bodies.Targets = Column.Field(soldiers, (ref Soldier it) => ref it.Target);
            bodies.SecondsToImpact = Column.Field(soldiers, (ref Soldier it) => ref it.SecondsToImpact);
        }
        kernel.Load(bodies);
        for (int n = 0; n < asks.Length; n++)
        {
            requests[n].asker = asks[n].Asker;
            requests[n].set = sets[asks[n].Set];
            requests[n].gather_radius_cm = radii[asks[n].Set];
        }
        if (pairs) kernel.Pair(requests, 0, tick, answers);
        else kernel.Find(requests, answers);
    }

    static void Main()
    {
        kernel.AddText("content.json", Text());
        kernel.SetFlagTags(Many(input.ReadInt32(), Text));
        FracasSet[] sets = Many(input.ReadInt32(), () => kernel.GetSet(Text()));
        radii = Structs<float>(sets.Length);
        (pairs, hasPickers) = (input.ReadInt32() != 0, input.ReadInt32() != 0);
        if (input.ReadInt32() != 0)
        {
            kernel.SetRule("rule", (asker, body) => true);
            kernel.SetScorer("scorer", (asker, body) => 0);
            kernel.SetWalls((slot, radius) => false);
        }
        int soldierCount = input.ReadInt32(), askCount = input.ReadInt32();
        var frames = Many(input.ReadInt32(), () => (Soldiers: Structs<Soldier>(soldierCount), Asks: Structs<Ask>(askCount)));
        FracasRequest[] requests = Many(askCount, () => new FracasRequest(0, sets[0]));
        var answers = new FracasAnswer[askCount];

        Run(frames[0].Soldiers, frames[0].Asks, sets, requests, 0, answers);
        foreach (FracasAnswer answer in answers)
        {
            output.Write((uint)answer.refusal);
            output.Write(answer.Fits ? kernel.GetRowInfo(answer.row).number : 0);
            output.Write(answer.fit_cm);
            for (int role = 0; role < Kernel.MaxRoles; role++) output.Write(answer.cast[role]);
        }
        for (ulong tick = 0; ; output.Write(-1.0))
        {
            output.Flush();
            long length = input.ReadInt32() * Stopwatch.Frequency / 1000;
            for (long end = Stopwatch.GetTimestamp() + length; Stopwatch.GetTimestamp() < end;)
            {
                foreach (var (soldiers, asks) in frames)
                {
                    long start = Stopwatch.GetTimestamp();
                    Run(soldiers, asks, sets, requests, tick++, answers);
                    output.Write((Stopwatch.GetTimestamp() - start) / (double)Stopwatch.Frequency);
                }
            }
        }
    }
}

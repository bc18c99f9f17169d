// Three heroes, three enemies and a wall, in Unity's axes: metres, +Z forward, +X right, +Y up.
// Usage: Skirmish moves.ron
using System;
using System.IO;
using System.Numerics;
using Fracas;
using static System.FormattableString;

[Flags]
enum State : byte { None = 0, Staggered = 1 << 0, Counterable = 1 << 1 }

// Any vector of three floats or doubles will do, such as Unity's or Godot's.
struct Fighter
{
    public uint Id;
    public Vector3 Feet, Forward;
    public byte Team;
    public State State;
}

static class Program
{
    static void Main(string[] args)
    {
        // Once: the moves, what the game's state bits mean, and its walls.
        using var kernel = new Kernel(FracasFrame.Unity, new ThreadPoolJobs());
        string file = args.Length > 0 ? args[0] : "moves.ron";
        kernel.AddText(file, File.ReadAllBytes(file));
        FracasSet moves = kernel.GetSet("Moves");
        kernel.SetFlagTags("State.Staggered", "Attack.Counterable");
        kernel.SetWalls((slot, radiusCm) => Math.Abs(slot.x - -5.5) < radiusCm / 100);

        Fighter[] fighters =
        {
            new Fighter { Id = 1, Feet = new Vector3(0, 0, 0), Forward = Vector3.UnitZ },
            new Fighter { Id = 2, Feet = new Vector3(6, 0, 0), Forward = Vector3.UnitZ },
            new Fighter { Id = 3, Feet = new Vector3(-5.3f, 0, 0), Forward = Vector3.UnitZ },
            new Fighter { Id = 4, Feet = new Vector3(0.4f, 0, 1.5f), Forward = -Vector3.UnitZ, Team = 1, State = State.Staggered },
            new Fighter { Id = 5, Feet = new Vector3(7.2f, 0, 0.3f), Forward = -Vector3.UnitX, Team = 1, State = State.Counterable },
            new Fighter { Id = 6, Feet = new Vector3(-5, 0, 1.4f), Forward = -Vector3.UnitZ, Team = 1, State = State.Staggered },
        };
        var requests = new FracasRequest[3];
        var answers = new FracasAnswer[3];
        var slots = new FracasPose[Kernel.MaxRoles];

        // Each frame: say where everyone is, and ask for those who pressed the button.
        kernel.Load(new Bodies
        {
            Ids = Column.Field(fighters, (ref Fighter it) => ref it.Id),
            Positions = Column.Field(fighters, (ref Fighter it) => ref it.Feet),
            Facings = Column.Field(fighters, (ref Fighter it) => ref it.Forward),
            Teams = Column.Field(fighters, (ref Fighter it) => ref it.Team),
            Flags = Column.Field(fighters, (ref Fighter it) => ref it.State),
        });
        for (int n = 0; n < requests.Length; n++) requests[n] = new FracasRequest(fighters[n].Id, moves);
        kernel.Pair(requests, seed: 1, tick: 0, answers);

        for (int n = 0; n < requests.Length; n++)
        {
            FracasAnswer answer = answers[n];
            if (!answer.Fits)
            {
                Console.WriteLine($"{requests[n].asker}: {answer.refusal.Name()}");
                continue;
            }
            Console.WriteLine(Invariant($"{requests[n].asker}: {kernel.GetActionName(answer.action)}, fit {answer.fit_cm:F2} cm"));
            int roles = kernel.Slots(answer, slots).Length;
            for (int role = 0; role < roles; role++)
            {
                FracasPoint feet = slots[role].position;
                Console.WriteLine(Invariant($"  {answer.cast[role]} goes {feet.z:F2} m ahead, {feet.x:F2} m right"));
            }
        }
    }
}

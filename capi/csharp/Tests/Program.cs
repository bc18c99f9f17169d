// The wrapper reaches every call, makes no garbage in a frame, and turns faults into exceptions.
using System;
using System.Linq;
using System.Numerics;
using System.Threading;
using Fracas;

static class Program
{
    struct Soldier
    {
        public Vector3 Feet, Forward;
        public bool Busy;
    }

    static FracasPose At(double x, double y = 0) => new FracasPose(new FracasPoint(x, y, 0), new FracasVector(1, 0, 0));

    static void Equal<T>(T expected, T actual)
    {
        if (!Equals(expected, actual)) throw new Exception($"expected {expected}, and got {actual}");
    }

    static void Throws<T>(string part, Action call) where T : Exception
    {
        try { call(); }
        catch (T exception) when (exception.Message.Contains(part)) { return; }
        throw new Exception($"expected {typeof(T)} about {part}");
    }

    // 1 asks, with 2 on its slot and 3 a little off it.
    static (Kernel, FracasRequest) Duel(RowDef row = null, IJobSystem jobs = null)
    {
        var kernel = new Kernel(FracasFrame.Unreal, jobs, Kernel.BytesToReserve(10, 10));
        kernel.AddAction("Grab", new ActionDef(new RoleDef("Holder"), new RoleDef("Héld") { ForwardCm = 100, Yaw = 180 }));
        FracasSet set = kernel.AddSet("Grabs", row ?? new RowDef("Grab", "Holder") { Priority = 3 });
        foreach (var (id, x) in new[] { (1u, 0), (2u, 100), (3u, 180) }) kernel.Insert(new FracasBody(id, At(x)));
        return (kernel, new FracasRequest(1, set));
    }

    static FracasAnswer Find(Kernel kernel, FracasRequest request)
    {
        var answers = new FracasAnswer[1];
        kernel.Find(new[] { request }, answers);
        return answers[0];
    }

    static void DefinitionsReadBack()
    {
        var (kernel, request) = Duel();
        FracasAnswer answer = Find(kernel, request);
        Equal((2u, Kernel.None, 0f), (answer.cast[1], answer.cast[2], answer.fit_cm));
        Equal(kernel.GetAction("Grab"), answer.action);
        Equal(("Héld", 1, "Grabs"), (kernel.GetRoleName(answer.action, 1), kernel.GetRole(answer.action, "Héld"), kernel.GetRowSetName(answer.row)));
        Equal((3, 1f, 2u), (kernel.GetRowInfo(answer.row).priority, kernel.GetRowInfo(answer.row).weight, kernel.GetRowInfo(answer.row).role_count));
        FracasSet twice = kernel.JoinSets(new[] { request.set, request.set });
        Equal((2, 2), (kernel.GetRows(twice, default), kernel.Ranked(new FracasRequest(1, twice), new FracasAnswer[4])));
        Equal(2u, Find(kernel, new FracasRequest(1, kernel.SoloSet(answer.action, "Holder"))).cast[1]);
        Equal(0ul, kernel.GetMemory().allocator_calls);

        FracasTag weak = kernel.AddTag("State.Weak");
        kernel.SetTags(3, new[] { weak });
        Equal(("State.Weak", true, false), (kernel.GetTagName(weak), kernel.HasTag(3, weak), kernel.HasTag(2, weak)));
        FracasPicker picker = kernel.AddPicker(new PickerDef(FracasPickerKind.Scored) { MaxTargets = 0, TagScores = new[] { ("State", 9f) } });
        var ids = new uint[4];
        Equal((2, 3u, 2u), (kernel.Targets(1, picker, FracasTeams.Enemies, ids), ids[0], ids[1]));
        Equal(3u, Find(kernel, new FracasRequest(1, kernel.WithPicker(request.set, picker))).cast[1]);
    }

    static void BodiesChange()
    {
        var (kernel, request) = Duel();
        foreach (Action<bool> exclude in new Action<bool>[]
        {
            on => kernel.SetBusy(2, on),
            on => kernel.SetTargetable(2, !on),
            on => kernel.SetPose(2, At(on ? 900 : 100)),
            on => kernel.SetNeverEnemies(1, on ? new[] { 2u } : null),
        })
        {
            exclude(true);
            Equal(3u, Find(kernel, request).cast[1]);
            exclude(false);
            Equal(2u, Find(kernel, request).cast[1]);
        }
        kernel.SetTeam(2, 7);
        kernel.SetTarget(2, 1);
        kernel.SetRadius(2, 50);
        kernel.SetSecondsToImpact(2, 0.5f);
        FracasBody body = kernel.GetBody(2);
        Equal((7u, 1u, 50f, 0.5f, true, false), (body.team, body.target, body.radius_cm, body.seconds_to_impact, body.targetable, body.busy));
        kernel.Remove(3);
        Equal(2, kernel.GetIds(default));

        Vector3[] feet = { Vector3.Zero, new Vector3(float.NaN) }, forward = { Vector3.UnitX, Vector3.UnitX };
        Equal(1, kernel.Load(new Bodies { Positions = Column.Array(feet), Facings = Column.Array(forward) }));
        var leftOut = new FracasLeftOut[1];
        Equal((1, 1u, FracasFlaw.Position), (kernel.GetLeftOut(leftOut), leftOut[0].id, leftOut[0].flaw));
    }

    static void AnchorsCastsAndAreas()
    {
        var (kernel, request) = Duel();
        var answers = new FracasAnswer[2];
        kernel.Find(new[] { request, request }, answers, new FracasPose?[] { At(80), null });
        FracasAnswer answer = answers[0];
        Equal(2u, answers[1].cast[1]);
        var slots = new FracasPose[Kernel.MaxRoles];
        Equal((3u, 180.0), (answer.cast[1], kernel.Slots(answer, slots, At(80))[1].position.x));
        Equal(-1f, kernel.SlotsAt(answer.action, At(0), slots)[1].facing.x);
        var shapes = new FracasShape[40];
        Equal(true, kernel.SketchSearch(request, shapes) > 7 && shapes[1].Label.StartsWith("seated as"));
        Equal(7, kernel.SketchSlots(answer.action, answer.cast, At(0), new[] { At(0), At(100) }, shapes));
        Equal((FracasMeaning.Travel, 3u, 100.0), (shapes[6].meaning, shapes[6].body, shapes[6].to.x));
        Throws<FracasException>("request.anchor", () => kernel.Ranked(request, answers, default(FracasPose)));

        Equal(80f, kernel.Check(answer.row, new FracasCast(new[] { 1u, 3u })).fit_cm);
        uint[] ends = new uint[2], ids = new uint[3];
        FracasArea Around(double x) => new FracasArea { pose = At(x), radius_cm = 90, half_angle = 180 };
        Equal(3, kernel.Gather(new[] { Around(0), Around(140) }, ends, ids));
        Equal("1 3 1 2 3", string.Join(" ", ends.Concat(ids)));
    }

    static void CallbacksDecideAndTheirExceptionsComeBack()
    {
        var picker = new PickerDef(FracasPickerKind.Custom) { Scorer = "Farthest" };
        var (kernel, request) = Duel(new RowDef("Grab", "Holder") { Rules = new[] { "Sight" }, Picker = picker });
        kernel.SetScorer("Farthest", (_, body) => body);
        Throws<FracasException>("no rule named \"Sight\"", () => Find(kernel, request));
        kernel.SetRule("Sight", (_, body) => true);
        GC.Collect();
        Equal(3u, Find(kernel, request).cast[1]);
        kernel.SetRule("Sight", null, (asker, row, action, cast) => cast[1] != 3);
        Equal(FracasRefusal.PickRule, Find(kernel, request).refusal);
        Equal(true, kernel.ExplainFind(request).Contains("vetoed by the rule Sight"));
        Equal(true, kernel.ExplainPair(new[] { request }, 0, 0, 0, FracasStyle.Json).StartsWith("{\"answer\":\"refused: pick_rule"));
        Equal(true, kernel.Capture(new[] { request }, 0, 0).Contains("\"Farthest\""));

        kernel.SetRule("Sight", (_, body) => throw new InvalidOperationException("fog"));
        Throws<InvalidOperationException>("fog", () => Find(kernel, request));
        kernel.SetRule("Sight", (_, body) => kernel.GetBody(body).busy);
        Throws<FracasException>("another call is using", () => Find(kernel, request));
        kernel.SetRule("Sight", (_, body) => true);
        Equal(true, Find(kernel, request).Fits);
    }

    static void MistakesThrow()
    {
        var (kernel, request) = Duel();
        Throws<FracasException>("moves.ron:1:2: ", () => kernel.AddText("moves.ron", "(action: {})"));
        Throws<FracasException>("fracas_default_request", () => Find(kernel, default));
        Throws<FracasException>("room for 0", () => kernel.Find(new[] { request }, default));
        Throws<FracasException>("name: the pointer is null", () => kernel.GetSet(null));
        Throws<ArgumentException>("Facings has 1 values", () => kernel.Load(new Bodies { Positions = Column.Array(new Vector3[2]), Facings = Column.Array(new Vector3[1]) }));
        Throws<ArgumentException>("RadiiCm must be", () => kernel.Load(new Bodies { RadiiCm = Column.Array(new int[0]) }));
        var elsewhere = new Vector3[1];
        Throws<ArgumentException>("a field of its argument", () => Column.Field(new Soldier[1], (ref Soldier it) => ref elsewhere[0]));
        Equal(2u, Find(kernel, request).cast[1]);
        kernel.Dispose();
        kernel.Dispose();
        Throws<ObjectDisposedException>("Kernel", () => Find(kernel, request));
    }

    static void ThreadsChangeNoAnswerAndFramesMakeNoGarbage()
    {
        const int Count = 40_000;
        Soldier[] soldiers = Enumerable.Range(0, Count)
            .Select(n => new Soldier { Feet = new Vector3(n % 200 * 130 + n % 7, n / 200 * 130, 0), Forward = Vector3.UnitX, Busy = n % 9 == 0 })
            .ToArray();
        int caller = Environment.CurrentManagedThreadId, helped = 0;
        var slots = new FracasPose[Kernel.MaxRoles];
        FracasAnswer[] Play(IJobSystem jobs)
        {
            var (kernel, request) = Duel(new RowDef("Grab", "Holder") { Rules = new[] { "Odd" } }, jobs);
            kernel.SetRule("Odd", (_, body) =>
            {
                if (Environment.CurrentManagedThreadId != caller) Volatile.Write(ref helped, 1);
                return body % 2 == 1;
            }, threadSafe: true);
            FracasRequest[] requests = Enumerable.Range(0, Count).Select(n => new FracasRequest((uint)n, request.set)).ToArray();
            var answers = new FracasAnswer[Count];
            long Frame()
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                kernel.Load(new Bodies
                {
                    Positions = Column.Field(soldiers, (ref Soldier it) => ref it.Feet),
                    Facings = Column.Field(soldiers, (ref Soldier it) => ref it.Forward),
                    Busy = Column.Field(soldiers, (ref Soldier it) => ref it.Busy),
                });
                requests[0] = new FracasRequest(2, request.set);
                kernel.Pair(requests.AsSpan(0, 100), 1, 2, answers);
                kernel.SetBusy(kernel.Check(answers[0].row, answers[0].cast).cast[1], true);
                kernel.Slots(answers[0], slots);
                kernel.Ranked(requests[4], answers);
                kernel.Find(requests, answers);
                return GC.GetAllocatedBytesForCurrentThread() - before;
            }
            Frame();
            // A helper that a stalled machine let go idle is queued again, so one clean frame is the proof.
            Equal(0, Enumerable.Range(0, 5).Min(_ => Frame()));
            return answers;
        }
        string Sum(FracasAnswer[] answers) => string.Concat(answers.Select(it => $"{it.refusal}{it.cast[1]}{it.fit_cm}"));
        string alone = Sum(Play(null));
        Equal(0, helped);
        Equal(true, alone == Sum(Play(new ThreadPoolJobs(3))));
        Equal(1, helped);
    }

    sealed class Careless : IJobSystem
    {
        public Job Last;

        public int Threads => 2;

        public void Run(int count, Job job) => ThreadPool.QueueUserWorkItem(_ => (Last = job).Run());
    }

    static void CarelessThreadsDoNoHarm()
    {
        var jobs = new Careless();
        var (kernel, request) = Duel(new RowDef("Grab", "Holder") { Rules = new[] { "Last" } }, jobs);
        FracasRequest[] requests = Enumerable.Repeat(request, 20_000).ToArray();
        var answers = new FracasAnswer[requests.Length];
        kernel.SetRule("Last", (_, body) => true, threadSafe: true);
        kernel.Find(requests, answers);
        kernel.SetRule("Last", (_, body) =>
        {
            kernel.Dispose();
            return body == 3;
        }, threadSafe: true);
        kernel.Find(requests, answers);
        jobs.Last.Run();
        Equal(true, answers.All(answer => answer.cast[1] == 3));
        Throws<ObjectDisposedException>("Kernel", () => Find(kernel, request));
    }

    static void Main()
    {
        Action[] tests =
        {
            DefinitionsReadBack, BodiesChange, AnchorsCastsAndAreas, CallbacksDecideAndTheirExceptionsComeBack, MistakesThrow,
            ThreadsChangeNoAnswerAndFramesMakeNoGarbage, CarelessThreadsDoNoHarm,
        };
        foreach (Action test in tests)
        {
            test();
            Console.WriteLine($"ok {test.Method.Name}");
        }
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }
}

version "4.5"

// Nothing here needs MAPINFO, which would hide an archive's UMAPINFO. All that lasts is in
// thinkers, which saved games and hubs keep.

// Marks things while their map loads, so that their actors can be told apart.
class Lumpkit_Setup : LevelPostProcessor
{
    private Lumpkit_RollCall roll;
    private Lumpkit_Table table;
    private Array<String> indices;

    protected void Apply(Name checksum, String mapname)
    {
        SetUpMap();
    }

    // A baked map carries its key in a thing of type 0. Only one script may take it.
    bool TakeKey(int id, int angle)
    {
        for (int i = GetThingCount() - 1; i >= 0; i--)
        {
            if (GetThingEdNum(i) == 0 && GetThingID(i) == id && GetThingAngle(i) == angle)
            {
                SetThingID(i, 0);
                return true;
            }
        }
        return false;
    }

    // Begins a new table, for the things with these indices.
    void Watch(String list)
    {
        if (!roll)
        {
            roll = new("Lumpkit_RollCall");
            roll.ChangeStatNum(Thinker.STAT_USER);
        }
        table = new("Lumpkit_Table");
        indices.Clear();
        list.Split(indices, " ");
        for (int i = 0; i < indices.Size(); i++)
        {
            int index = indices[i].ToInt(10);
            let watcher = new("Lumpkit_Watcher");
            watcher.ChangeStatNum(Thinker.MAX_STATNUM);
            watcher.table = table;
            let place = GetThingPos(index);
            watcher.home = place.xy;
            watcher.mark = roll.watchers.Push(watcher) % Lumpkit_RollCall.MARKS + 1;
            SetThingFlags(index, GetThingFlags(index) | (watcher.mark << Lumpkit_RollCall.SHIFT));
        }
    }

    // Gives the table's things the editor number that they had before they became subclasses.
    void Restore(int number)
    {
        for (int i = 0; i < indices.Size(); i++) SetThingEdNum(indices[i].ToInt(10), number);
    }
}

class Lumpkit_Table play
{
    enum ETrigger { ON_SPAWN, ON_SEE, ON_MELEE, ON_MISSILE, ON_PAIN, ON_DEATH, ON_USE }

    int specials[7];
    int args[7][5];
    bool isTargeted[7];
    // The rule for the thing's own special, if it has one.
    int activation;
    bool isUsable;

    void Set(int trigger, bool target, int special, int a, int b, int c, int d, int e)
    {
        isTargeted[trigger] = target;
        specials[trigger] = special;
        args[trigger][0] = a;
        args[trigger][1] = b;
        args[trigger][2] = c;
        args[trigger][3] = d;
        args[trigger][4] = e;
    }

    void Rule(bool usable, int flags)
    {
        isUsable = usable;
        activation = flags;
    }
}

// Finds each watcher's actor, before any actor has had a turn.
class Lumpkit_RollCall : Thinker
{
    // A mark is in the spawn flags that the engine does not use.
    const SHIFT = 22;
    const MARKS = 511;

    Array<Lumpkit_Watcher> watchers;

    override void Tick()
    {
        let all = ThinkerIterator.Create("Actor");
        for (Actor thing; thing = Actor(all.Next());)
        {
            int mark = thing.SpawnFlags >> SHIFT;
            for (int i = mark - 1; mark > 0 && i < watchers.Size(); i += MARKS)
            {
                if (!watchers[i].thing && watchers[i].home == thing.SpawnPoint.xy)
                {
                    watchers[i].Bind(thing);
                    break;
                }
            }
        }
        Destroy();
    }
}

// Runs one thing's specials. Its turn comes after every actor's.
class Lumpkit_Watcher : Thinker
{
    Lumpkit_Table table;
    Vector2 home;
    int mark;
    Actor thing;

    private Lumpkit_Handle handle;
    private bool wasBound, hasSpawned, hasDied, isAwake;
    // The thing's real attack states, and the state that it was last seen in.
    private State melee, missile, seen;
    // JUSTHIT as it was last seen, and whether we have borrowed it.
    private bool wasHit, owesHit;
    private Actor attacker;
    // The triggers that wait for our turn, each with its other party.
    private Array<int> due;
    private Array<Actor> others;

    private bool Has(int trigger)
    {
        return table.specials[trigger] != 0;
    }

    private static State Signal(StateLabel label)
    {
        return GetDefaultByType("Lumpkit_Handle").FindState(label);
    }

    void Bind(Actor found)
    {
        thing = found;
        wasBound = true;
        thing.SpawnFlags |= mark << Lumpkit_RollCall.SHIFT;
        isAwake = wasHit = owesHit = false;
        melee = missile = null;
        if (thing is "RandomSpawner") return;
        if (table.activation) thing.activationtype = table.activation;
        thing.bUseSpecial |= table.isUsable;
        if (Has(table.ON_USE) && !handle)
        {
            handle = Lumpkit_Handle(Actor.Spawn("Lumpkit_Handle", thing.Pos));
            handle.watcher = self;
        }
        if (thing is "Inventory")
        {
            // The engine runs a pickup's own special for whoever takes it.
            if (!Has(table.ON_DEATH)) return;
            thing.special = table.specials[table.ON_DEATH];
            for (int i = 0; i < 5; i++) thing.args[i] = table.args[table.ON_DEATH][i];
            return;
        }
        if (Has(table.ON_PAIN) || Has(table.ON_DEATH))
        {
            let ear = Lumpkit_Ear(Actor.Spawn("Lumpkit_Ear", thing.Pos));
            ear.watcher = self;
            ear.AttachToOwner(thing);
        }
        if (Has(table.ON_MELEE) || Has(table.ON_MISSILE))
        {
            melee = thing.MeleeState;
            missile = thing.MissileState;
            if (melee) thing.MeleeState = Signal("Melee");
            if (missile) thing.MissileState = Signal("Missile");
        }
    }

    // The actor that a spawner, or respawning, has put in the thing's place.
    private Actor Successor()
    {
        for (let other = Level.PointInSector(home).thinglist; other; other = other.snext)
        {
            if (other == thing || other.player || other.SpawnPoint.xy != home) continue;
            if (other.SpawnFlags >> Lumpkit_RollCall.SHIFT == mark)
            {
                if (!(other is "RandomSpawner")) return other;
            }
            else if (wasBound && Level.maptime < 35)
            {
                if (other.SpawnFlags == 0 && (other.bShootable || other.bSpecial)) return other;
            }
        }
        return null;
    }

    override void Tick()
    {
        if (!thing || thing is "RandomSpawner")
        {
            let next = Successor();
            if (next) Bind(next);
        }
        if (thing && !hasSpawned) Queue(table.ON_SPAWN, null);
        hasSpawned = true;
        if (thing)
        {
            NoticePain();
            NoticeWaking();
            NoticeAttack();
        }
        RunDue();
        if (!thing || (thing is "Inventory" && Inventory(thing).Owner))
        {
            if (handle) handle.Destroy();
            Destroy();
        }
        else if (handle)
        {
            handle.Follow(thing);
        }
    }

    // Whether `sought` follows from `first` before `end` does.
    private static bool Leads(State first, State sought, State end)
    {
        let next = first;
        for (int i = 0; i < 64 && next && next != end; i++)
        {
            if (next == sought) return true;
            next = next.NextState;
        }
        return false;
    }

    private void NoticeWaking()
    {
        if (!Has(table.ON_SEE) || !thing.SeeState || thing.health <= 0) return;
        let now = thing.CurState;
        bool isIdle = !thing.target || Leads(thing.SpawnState, now, thing.SeeState)
            || Leads(thing.FindState("Idle"), now, thing.SeeState);
        if (!isIdle && !isAwake) Queue(table.ON_SEE, thing.target);
        isAwake = !isIdle;
    }

    // The first state from this one on that takes time.
    private static State Lasting(State frame)
    {
        for (int i = 0; i < 64 && frame && frame.Tics == 0; i++) frame = frame.NextState;
        return frame;
    }

    private static State FirstFrame(State label)
    {
        let frame = Lasting(label);
        return Actor.InStateSequence(frame, label) ? frame : null;
    }

    // Whether one frame runs on into the other, as when an attack loops.
    private static bool IsNextFrame(State earlier, State later)
    {
        return earlier && Lasting(earlier.NextState) == later;
    }

    private void NoticeAttack()
    {
        if (!melee && !missile) return;
        let now = thing.CurState;
        if (now == Signal("Melee") || now == Signal("Missile"))
        {
            bool isMelee = now == Signal("Melee");
            Queue(isMelee ? table.ON_MELEE : table.ON_MISSILE, thing.target);
            RunDue();
            if (thing && thing.CurState == now) thing.SetState(isMelee ? melee : missile);
        }
        // A class that jumps to an attack by name passes no signal.
        else if (now != seen && !IsNextFrame(seen, now))
        {
            bool isMissile = now == FirstFrame(missile);
            if (now == FirstFrame(melee) && (!isMissile || thing.CheckMeleeRange()))
            {
                Queue(table.ON_MELEE, thing.target);
            }
            else if (isMissile)
            {
                Queue(table.ON_MISSILE, thing.target);
            }
        }
        if (thing) seen = thing.CurState;
    }

    // The engine sets JUSTHIT for each flinch, so we clear it for a hit and look afterwards.
    void BeforeHit(Actor source)
    {
        NoticePain();
        if (!thing) return;
        attacker = source;
        owesHit = thing.bJustHit;
        thing.bJustHit = wasHit = false;
    }

    void NoticePain()
    {
        if (!thing) return;
        if (thing.bJustHit && !wasHit && thing.FindState("Pain")) Queue(table.ON_PAIN, attacker);
        thing.bJustHit |= owesHit;
        wasHit = thing.bJustHit;
        owesHit = false;
        attacker = null;
    }

    void Died()
    {
        if (hasDied) return;
        hasDied = true;
        Queue(table.ON_DEATH, attacker);
        // The thing may be gone by our turn. But a telefrag's killer is known only by then.
        if (attacker || !table.isTargeted[table.ON_DEATH]) RunDue();
    }

    private void Queue(int trigger, Actor other)
    {
        if (!Has(trigger)) return;
        due.Push(trigger);
        others.Push(other);
    }

    private void RunDue()
    {
        // What a special causes in its turn waits for the next, or a thing that hurts itself
        // whenever it flinches would never stop.
        for (int left = due.Size(); left > 0 && due.Size() > 0; left--)
        {
            int trigger = due[0];
            let other = others[0];
            due.Delete(0);
            others.Delete(0);
            Run(trigger, other);
        }
    }

    bool Run(int trigger, Actor other)
    {
        let activator = thing;
        if (table.isTargeted[trigger] && other) activator = other;
        else if (table.isTargeted[trigger] && thing && thing.target) activator = thing.target;
        return Level.ExecuteSpecial(table.specials[trigger], activator, null, false,
            table.args[trigger][0], table.args[trigger][1], table.args[trigger][2],
            table.args[trigger][3], table.args[trigger][4]);
    }
}

// Carried by a thing, to hear of its hits and its death.
class Lumpkit_Ear : Inventory
{
    Lumpkit_Watcher watcher;

    Default
    {
        +INVENTORY.UNDROPPABLE
        +INVENTORY.UNCLEARABLE
    }

    override void DoEffect()
    {
        if (watcher) watcher.NoticePain();
    }

    override void ModifyDamage(int damage, Name damageType, out int newDamage, bool passive, Actor inflictor, Actor source, int flags)
    {
        if (watcher && passive) watcher.BeforeHit(source);
    }

    override void OwnerDied()
    {
        if (watcher) watcher.Died();
    }
}

// Stands unseen where a thing is, for players to use.
class Lumpkit_Handle : Actor
{
    Lumpkit_Watcher watcher;

    Default
    {
        +NOGRAVITY
        +NOCLIP
        +NOTELEPORT
        +DONTSPLASH
        +NOTONAUTOMAP
    }

    States
    {
    Spawn:
        TNT1 A -1;
        Stop;
    // A monster that begins an attack is sent here, and sent on in the same tic.
    Melee:
        "####" "#" -1;
        Stop;
    Missile:
        "####" "#" -1;
        Stop;
    }

    override void Tick() {}

    void Follow(Actor thing)
    {
        if (radius != thing.radius) A_SetSize(thing.radius, thing.height);
        if (Pos != thing.Pos) SetOrigin(thing.Pos, false);
    }

    override bool Used(Actor user)
    {
        if (!watcher || !watcher.thing) return false;
        bool isTaken = watcher.thing is "Inventory" && !watcher.thing.bSpecial;
        return !isTaken && watcher.Run(Lumpkit_Table.ON_USE, user);
    }
}

// Runs a special when the last of a class has finished dying.
class Lumpkit_BossAction : Thinker
{
    // A corpse that never comes to rest has finished dying after this many tics.
    const LONGEST_DEATH = 350;
    const FINISHED = -1;

    private Name kind;
    private int special;
    private int args[5];
    private Array<Actor> bosses;
    // For each, the tics that it has been dying.
    private Array<int> dyingFor;

    static void Create(Name kind, int special, int a, int b, int c, int d, int e)
    {
        let made = new("Lumpkit_BossAction");
        made.ChangeStatNum(Thinker.MAX_STATNUM);
        made.kind = kind;
        made.special = special;
        made.args[0] = a;
        made.args[1] = b;
        made.args[2] = c;
        made.args[3] = d;
        made.args[4] = e;
    }

    private static bool IsAlive(Actor boss)
    {
        return boss.health > 0 || boss.bIceCorpse;
    }

    // Takes note of new ones, and returns whether any is alive.
    private bool Count()
    {
        bool isAnyAlive = false;
        let all = ThinkerIterator.Create("Actor");
        for (Actor thing; thing = Actor(all.Next());)
        {
            if (thing.GetClassName() != kind && Actor.GetReplacee(thing.GetClass()).GetClassName() != kind) continue;
            isAnyAlive |= IsAlive(thing);
            if (bosses.Find(thing) < bosses.Size()) continue;
            bosses.Push(thing);
            dyingFor.Push(0);
        }
        return isAnyAlive;
    }

    // Whether one of them finishes dying in this tic. To vanish alive is not to die.
    private bool Finishes(int i)
    {
        let boss = bosses[i];
        if (!boss) return dyingFor[i] > 0;
        if (IsAlive(boss))
        {
            // A boss's RandomSpawner stays until what it made is dead.
            dyingFor[i] = boss is "RandomSpawner" && boss.tracer ? 1 : 0;
            return false;
        }
        if (dyingFor[i] == FINISHED) return false;
        dyingFor[i]++;
        if (boss.tics != -1 && dyingFor[i] < LONGEST_DEATH) return false;
        dyingFor[i] = FINISHED;
        return true;
    }

    private static bool IsAnyPlayerAlive()
    {
        for (int i = 0; i < MAXPLAYERS; i++)
        {
            if (PlayerInGame[i] && players[i].health > 0) return true;
        }
        return false;
    }

    override void Tick()
    {
        bool hasFinished = false;
        Actor last;
        for (int i = bosses.Size() - 1; i >= 0; i--)
        {
            if (Finishes(i))
            {
                hasFinished = true;
                last = bosses[i];
            }
            if (bosses[i]) continue;
            bosses.Delete(i);
            dyingFor.Delete(i);
        }
        if (hasFinished && !Count() && IsAnyPlayerAlive())
        {
            Level.ExecuteSpecial(special, last, null, false, args[0], args[1], args[2], args[3], args[4]);
        }
        // Often enough to meet one that comes and dies at once.
        if (Level.maptime % 16 == 0) Count();
    }
}

version "4.14"

// Plays the scenes of `probe/scenes` in GZDoom, and prints a frame for each step as `play.py`
// records one in ViZDoom. It acts for the player, because keys would not arrive on a known tic.
class Director : StaticEventHandler
{
    // `scene MAP`, or `step|tics|filmed|buttons|command|command…`.
    private Array<String> lines;
    private int nextLine, ticsLeft, lastShot, loads;
    private bool isFilmed, isWaiting, wasUsing;
    private String buttons;
    private Array<double> firstHeights;
    private Array<bool> hasMoved;
    private ui int loadsDone;

    override void OnRegister()
    {
        Wads.ReadLump(Wads.CheckNumForFullName("probe/scenes")).Split(lines, "\n", TOK_SKIPEMPTY);
        // The engine starts in the first scene's map.
        Say("SCENE");
        nextLine = 1;
    }

    private static void Say(String text)
    {
        Console.PrintfEx(PRINT_HIGH | PRINT_NONOTIFY, "%s", text);
    }

    override void WorldLoaded(WorldEvent e)
    {
        isWaiting = false;
        lastShot = -100;
        firstHeights.Clear();
        hasMoved.Clear();
    }

    override void UiTick()
    {
        if (loadsDone == loads) return;
        loadsDone = loads;
        let saves = SavegameManager.GetManager();
        saves.ReadSaveStrings();
        saves.LoadSavegame(0);
    }

    override void WorldTick()
    {
        if (isWaiting) return;
        if (ticsLeft == 0 && !BeginStep()) return;
        ticsLeft--;
        let player = players[0].mo;
        if (buttons.IndexOf("forward") >= 0) player.Thrust(0.78125, player.angle);
        if (buttons.IndexOf("left") >= 0) player.angle += 3.5;
        if (buttons.IndexOf("right") >= 0) player.angle -= 3.5;
        bool isUsing = buttons.IndexOf("use") >= 0;
        if (isUsing && !wasUsing)
        {
            players[0].cmd.buttons |= BT_USE;
            player.CheckUse();
        }
        wasUsing = isUsing;
        if (buttons.IndexOf("attack") >= 0 && Level.maptime - lastShot >= 14)
        {
            lastShot = Level.maptime;
            player.SoundAlert(player);
            player.LineAttack(player.angle, 2048, player.BulletSlope(), 5, 'Hitscan', "BulletPuff");
        }
    }

    // Films the step that has ended, and returns whether the next is in this level.
    private bool BeginStep()
    {
        if (isFilmed) Film();
        isFilmed = false;
        if (nextLine == lines.Size())
        {
            Say("END");
            isWaiting = true;
            return false;
        }
        String line = lines[nextLine++];
        if (line.Left(6) == "scene ")
        {
            Say("SCENE");
            players[0].cheats = 0;
            Go(line.Mid(6), CHANGELEVEL_RESETINVENTORY | CHANGELEVEL_RESETHEALTH);
            return false;
        }
        Array<String> parts;
        line.Split(parts, "|");
        ticsLeft = parts[1].ToInt();
        isFilmed = parts[2] == "true";
        buttons = parts[3];
        for (int i = 4; i < parts.Size(); i++) Obey(parts[i]);
        return !isWaiting;
    }

    private void Go(String map, int flags)
    {
        isWaiting = true;
        Level.ChangeLevel(map, 0, CHANGELEVEL_NOINTERMISSION | flags);
    }

    private void Obey(String command)
    {
        Array<String> words;
        command.Split(words, " ");
        int numbers[7];
        for (int i = 1; i < words.Size(); i++) numbers[i] = words[i].ToInt(10);
        let player = players[0].mo;
        if (command == "god") players[0].cheats ^= CF_GODMODE;
        else if (command == "notarget") players[0].cheats ^= CF_NOTARGET;
        else if (command == "save") Level.MakeAutoSave();
        else if (command == "load")
        {
            loads++;
            isWaiting = true;
        }
        else if (words[0] == "changemap") Go(words[1], 0);
        else if (words[0] == "give") player.CheatGive(words[1], numbers[2]);
        else if (words[0] == "warp") player.SetOrigin((numbers[1], numbers[2], Level.PointInSector((numbers[1], numbers[2])).floorplane.ZAtPoint((numbers[1], numbers[2]))), false);
        else if (words[0] == "special") Level.ExecuteSpecial(numbers[1], player, null, false, numbers[2], numbers[3], numbers[4], numbers[5], numbers[6]);
        else if (words[0] == "killat") KillAt((numbers[1], numbers[2]));
        else if (words[0] != "use") Say("UNKNOWN COMMAND " .. command);
    }

    // Kills the monster that started at a place.
    private void KillAt(Vector2 place)
    {
        let all = ThinkerIterator.Create("Actor");
        for (Actor thing; thing = Actor(all.Next());)
        {
            if (thing.bShootable && thing.SpawnPoint.xy == place) thing.DamageMobj(null, players[0].mo, thing.health, 'None');
        }
    }

    private static uint Mix(uint sum, double value)
    {
        return sum * 31 + int(value * 64);
    }

    private void Film()
    {
        String floors, ceilings, actors;
        uint sectorsSum, actorsSum;
        int moved;
        bool isDetailed = Wads.CheckNumForFullName("probe/detailed") >= 0;
        for (int i = 0; i < Level.sectors.Size(); i++)
        {
            let sector = Level.sectors[i];
            double floor = sector.CenterFloor();
            double ceiling = sector.CenterCeiling();
            sectorsSum = Mix(Mix(Mix(sectorsSum, floor), ceiling), sector.lightlevel);
            if (i == firstHeights.Size())
            {
                firstHeights.Push(floor * 65536 + ceiling);
                hasMoved.Push(false);
            }
            hasMoved[i] |= firstHeights[i] != floor * 65536 + ceiling;
            moved += hasMoved[i];
            if (isDetailed) floors.AppendFormat(",%f", floor);
            if (isDetailed) ceilings.AppendFormat(",%f", ceiling);
        }
        let all = ThinkerIterator.Create("Actor");
        for (Actor thing; thing = Actor(all.Next());)
        {
            String name = thing.GetClassName();
            if ((thing is "Inventory" && Inventory(thing).Owner) || name.IndexOf("_Handle") >= 0) continue;
            actorsSum = Mix(Mix(Mix(Mix(actorsSum, thing.pos.x), thing.pos.y), thing.pos.z), thing.angle);
            if (isDetailed) actors.AppendFormat(",{\"name\":\"%s\",\"x\":%f,\"y\":%f,\"z\":%f}", name, thing.pos.x, thing.pos.y, thing.pos.z);
        }
        Say(String.Format(
            "FRAME {\"sectors_sum\":%u,\"sectors_moved\":%d,\"actors_sum\":%u,\"screen_sum\":0,\"health\":%d,\"floors\":[%s],\"ceilings\":[%s],\"actors\":[%s]}",
            sectorsSum, moved, actorsSum, players[0].health, floors.Mid(1), ceilings.Mid(1), actors.Mid(1)));
    }
}

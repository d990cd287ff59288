// Every imp in every map jumps when it is hurt.
// Usage: lumpkit run pain-special.rhai INPUT OUTPUT
let wad = open(from_shell(args[0]));
wad.things_convert();
let edits = wad.things_set(#{ type: 3001, on: "pain", special: "ThrustThingZ", args: [0, 40] });
wad.things_bake();
wad.save(from_shell(args[1]));

for edit in edits {
    print(`${edit.map}: ${edit.indices.len()}`);
}

// Halves the light in every sector of every binary map.
// Usage: lumpkit run night.rhai INPUT OUTPUT
let wad = open(from_shell(args[0]));
for level in wad.maps().filter(|level| level.format != "udmf") {
    let lump = `${level.selector}/SECTORS`;
    let sectors = wad.decode(lump).map(|sector| {
        sector.light /= 2;
        sector
    });
    wad.encode(lump, sectors);
    print(`${level.name}: ${sectors.len()} sectors`);
}
wad.save(from_shell(args[1]));

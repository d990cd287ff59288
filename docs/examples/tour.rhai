// Converts every map's things to special tables, and repacks the archive.
// Usage: lumpkit run tour.rhai INPUT OUTPUT
let archive = open(from_shell(args[0]));
for level in archive.things_convert() {
    print(`${level.map}: ${level.things} things, ${level.tables} tables`);
}
archive.save(from_shell(args[1]));

// Merges mods into one PK3, and refuses to release it with errors.
// Usage: lumpkit run release.rhai VERSION OUTPUT MOD...
let release = create(from_shell(args[1]));
for path in args.extract(2) {
    for found in release.merge(open(from_shell(path))) {
        print(`${path} overrides ${found.name}`);
    }
}
release.add_data("VERSION.txt", `${args[0]}` + "\n");

let errors = release.check().filter(|finding| finding.severity == "error");
for error in errors {
    print(error.message);
}
if !errors.is_empty() {
    throw `${errors.len()} errors, so nothing is released`;
}
release.save(#{ level: 12 });

package dev.tend.itests.host;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A tiny Debian package, for a {@link DebRepository}. Immutable.
 *
 * @param fields of its control file
 * @param files the content at each path; those under {@code /DEBIAN} are its scripts
 */
public record DebPackage(
    String name, String version, Map<String, String> fields, Map<String, String> files) {

  public static DebPackage of(String name, String version) {
    return new DebPackage(name, version, Map.of("Architecture", "all"), Map.of());
  }

  /** Sets a field such as {@code Depends}. */
  public DebPackage with(String field, String value) {
    return new DebPackage(name, version, plus(fields, field, value), files);
  }

  /** Ships a file. Under {@code /etc} it is a conffile, and with {@code #!} it is executable. */
  public DebPackage file(String path, String content) {
    return new DebPackage(name, version, fields, plus(files, path, content));
  }

  /** Adds a shell script such as {@code postinst}. */
  public DebPackage script(String script, String commands) {
    return file("/DEBIAN/" + script, "#!/bin/sh -e\n" + commands + "\n");
  }

  /** Shell commands that leave the package and its entry for the index in the current folder. */
  String recipe() {
    StringBuilder control = new StringBuilder();
    control.append("Package: %s\nVersion: %s\n".formatted(name, version));
    fields.forEach((field, value) -> control.append(field + ": " + value + "\n"));
    control.append("Maintainer: Tests <tests@example.org>\nDescription: for tests\n");
    String conffiles =
        files.keySet().stream()
            .filter(path -> path.startsWith("/etc/"))
            .map(path -> path + "\n")
            .collect(Collectors.joining());

    StringBuilder recipe = new StringBuilder("rm -rf tree\n");
    plus(plus(files, "/DEBIAN/control", control.toString()), "/DEBIAN/conffiles", conffiles)
        .forEach((path, content) ->
            recipe.append(
                "printf %%s %s | install -D -m %s /dev/stdin %s\n"
                    .formatted(
                        quoted(content),
                        content.startsWith("#!") ? "755" : "644",
                        quoted("tree" + path))));
    return recipe
        + """
        deb=%s
        dpkg-deb -Znone --build tree "$deb" >/dev/null
        printf '%%sFilename: ./%%s\\nSize: %%s\\nSHA256: %%.64s\\n\\n' \\
          %s "$deb" "$(stat -c %%s "$deb")" "$(sha256sum <"$deb")" >"$deb.entry"
        """
            .formatted(quoted(fileName()), quoted(control.toString()));
  }

  String fileName() {
    return name + "_" + version.replace(':', '_') + ".deb";
  }

  private static String quoted(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  private static Map<String, String> plus(Map<String, String> map, String key, String value) {
    Map<String, String> more = new TreeMap<>(map);
    more.put(key, value);
    return more;
  }
}

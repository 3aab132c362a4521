package dev.tend.resource.pkg;

import dev.tend.api.kind.Footprint;
import dev.tend.api.kind.Uid;
import dev.tend.resource.pkg.tool.PackageTool;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out which paths and units packages ship and read, for automatic edges. */
final class PackageFootprints {
  /** Where sources, keys and preferences are kept. */
  static final List<Uid> SETTINGS =
      Stream.of(
              "/etc/apt", "/usr/share/keyrings", "/etc/dnf", "/etc/yum.repos.d", "/etc/pki/rpm-gpg")
          .map(folder -> Uid.path(Path.of(folder)))
          .toList();

  /** Guessed from the name, since a package has no file list until it is installed. */
  private static final List<String> USUAL_PATHS =
      List.of(
          "/etc/NAME",
          "/etc/NAME.conf",
          "/etc/default/NAME",
          "/usr/bin/NAME",
          "/usr/sbin/NAME",
          "/usr/lib/systemd/system/NAME.service");

  private static final Pattern UNIT = Pattern.compile("(?:/usr)?/lib/systemd/system/([^/]+)");

  /** With a merged /usr, each of these folders is a link to the same name under /usr. */
  private static final Pattern MERGED = Pattern.compile("(/usr)?(/(?:s?bin|lib(?:32|64)?)/.+)");

  /** These make up most of a package's files, and graphs do not manage them. */
  private static final Pattern DOCS_AND_SOURCES =
      Pattern.compile("/usr/(?:share/(?:doc|man|locale)|include|src)/.*");

  private PackageFootprints() {}

  static Map<PkgSpec, Footprint> of(List<PkgSpec> wants, Packages.Coordinators coordinators)
      throws InterruptedException {
    Map<PkgSpec, Footprint> footprints = new HashMap<>();
    Map<ToolCoordinator, List<PkgSpec>> byTool =
        wants.stream().collect(Collectors.groupingBy(want -> coordinators.of(want.tool())));
    for (Map.Entry<ToolCoordinator, List<PkgSpec>> group : byTool.entrySet()) {
      Map<String, List<String>> files = filesOf(group.getValue(), group.getKey().tool());
      for (PkgSpec want : group.getValue()) {
        String name = want.packageName();
        footprints.put(
            want,
            new Footprint(
                supplies(name.replaceFirst(":.*", ""), files.getOrDefault(name, List.of())),
                want.state().isAbsent() ? List.of() : SETTINGS));
      }
    }
    return footprints;
  }

  /** If the tool or its database is missing, only the paths guessed from names count. */
  private static Map<String, List<String>> filesOf(List<PkgSpec> wants, PackageTool tool)
      throws InterruptedException {
    try {
      return tool.files(wants.stream().map(PkgSpec::packageName).collect(Collectors.toSet()));
    } catch (IOException _) {
      return Map.of();
    }
  }

  /** Packages share folders, so a folder counts only if it has the package's name. */
  static List<Uid> supplies(String name, List<String> shipped) {
    List<String> paths = new ArrayList<>();
    for (String usual : USUAL_PATHS) {
      paths.add(usual.replace("NAME", name));
    }
    for (String path : shipped) {
      if (!DOCS_AND_SOURCES.matcher(path).matches()
          && (path.endsWith("/" + name) || !new File(path).isDirectory())) {
        paths.add(path);
      }
    }
    Set<Uid> uids = new LinkedHashSet<>();
    for (String path : paths) {
      Matcher unit = UNIT.matcher(path);
      if (unit.matches()) {
        uids.add(Uid.unit(unit.group(1)));
      }
      Matcher merged = MERGED.matcher(path);
      if (merged.matches()) {
        uids.add(new Uid("path", merged.group(2)));
        uids.add(new Uid("path", "/usr" + merged.group(2)));
      } else if (SETTINGS.stream().noneMatch(it -> (path + "/").startsWith(it.key() + "/"))) {
        uids.add(new Uid("path", path));
      }
    }
    return List.copyOf(uids);
  }
}

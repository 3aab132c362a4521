package dev.tend.gapi.puppet.translate;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds the fields of a {@code file} from the attributes that File and Concat_file share. */
final class FileBuilder {
  private static final boolean SELINUX = Files.exists(Path.of("/sys/fs/selinux/enforce"));
  private static final List<String> LABELS = List.of("seluser", "selrole", "seltype", "selrange");

  /** Puppet takes content with such a line for the checksum of a file in a filebucket. */
  private static final Pattern CHECKSUM = Pattern.compile("(?md)^\\{\\w{3,10}\\}\\S");

  final String path;
  final boolean replaces;

  private final AttributeReader resource;
  private final Map<String, Object> fields = new LinkedHashMap<>();
  private final Optional<String> mode;
  private final Optional<String> validation;

  FileBuilder(AttributeReader resource, ManagedPaths paths)
      throws Untranslatable, InvalidGraphException {
    this.resource = resource;
    String given = resource.text("path").orElse(resource.item.title());
    if (!given.startsWith("/") || given.contains("\0")) {
      throw resource.refusal("\"" + given + "\" is not an absolute path; give one as path");
    }
    path = resource.item.path().orElseThrow();
    mode = FileModes.of(resource);
    if (paths.isShared(path)) {
      throw new Untranslatable("another resource manages the same path");
    }
    mode.ifPresent(text -> fields.put("mode", text));
    for (String name : List.of("owner", "group")) {
      resource.matching(name, "(?s).+").ifPresent(account -> fields.put(name, account));
    }
    replaces = resource.flag("replace", true);
    if (!replaces) {
      fields.put("replace", false);
    }
    fields.put("mismatch", replaces ? "replace" : "keep");
    if (!resource.flag("show_diff", true)) {
      fields.put("diff", false);
    }
    validation = resource.text("validate_cmd");
    requireNoLabels();
  }

  private void requireNoLabels() throws Untranslatable {
    boolean byDefault = !resource.flag("selinux_ignore_defaults", false);
    if (SELINUX && (byDefault || LABELS.stream().anyMatch(resource::has))) {
      throw new Untranslatable("SELinux is on, and Tend sets no labels");
    }
    LABELS.forEach(resource::ignore);
  }

  FileBuilder with(String field, Object value) {
    fields.put(field, value);
    return this;
  }

  boolean setsAccess() {
    return mode.isPresent() || fields.containsKey("owner") || fields.containsKey("group");
  }

  boolean validates() {
    return validation.isPresent();
  }

  ItemHandling withContent(Value content) throws Untranslatable {
    if (content instanceof Value.Text text
        && text.text().indexOf('{') >= 0
        && CHECKSUM.matcher(text.text()).find()) {
      throw new Untranslatable("Puppet takes its content for a checksum in a filebucket");
    }
    return with("content", content).finishWithContent(true);
  }

  ItemHandling withSource(Path source, boolean fixed) throws Untranslatable {
    return copying(source).finishWithContent(fixed);
  }

  FileBuilder copying(Path source) throws Untranslatable {
    if (source.startsWith(path) || Path.of(path).startsWith(source)) {
      throw new Untranslatable("its source and its path overlap");
    }
    return with("source", source.toString()).with("mirror", false).withPuppetsUmask();
  }

  private ItemHandling finishWithContent(boolean fixed) throws Untranslatable {
    if (validation.isPresent()) {
      fields.put("validate", validator(validation.get()));
    }
    return withPuppetsUmask().finish(path, fixed && validation.isEmpty());
  }

  private String validator(String command) throws Untranslatable {
    String token = resource.text("validate_replacement").orElse("%");
    if (token.isEmpty()
        || command.contains("\\%")
        || Stream.of("\\", "%", token).anyMatch(before -> command.contains(before + token))
        || command.contains(token + "%")) {
      throw resource.unsupported("validate_cmd");
    }
    String script =
        Stream.of(command.split(Pattern.quote(token), -1))
            .map(part -> part.replace("%", "%%"))
            .collect(Collectors.joining("%"));
    // The file kind requires the command to mention the file, and Puppet does not.
    return command.contains(token) ? script : ": %; " + script;
  }

  /** Whatever the umask is, Puppet starts a file from 0644 and a symbolic mode from 0755. */
  private FileBuilder withPuppetsUmask() {
    boolean isOctal = mode.isPresent() && Character.isDigit(mode.get().charAt(0));
    return isOctal ? this : with("umask", "022");
  }

  /** A regular file whose content is not managed. */
  ItemHandling anyContent() throws Untranslatable {
    return withPuppetsUmask().finish(path, false);
  }

  ItemHandling link(String target) throws Untranslatable {
    if (target.isEmpty() || target.equals("notlink") || target.contains("\0")) {
      throw resource.unsupported("target");
    }
    Object owner = fields.getOrDefault("owner", "root");
    if (!fields.containsKey("group") && !owner.equals("root") && !owner.equals("0")) {
      throw new Untranslatable("a link with an owner and no group may get its owner's group");
    }
    return with("target", target).finish(path, false);
  }

  ItemHandling folder(boolean recurses) throws Untranslatable {
    if (recurses) {
      if (path.equals("/")) {
        throw new Untranslatable("Tend does not recurse from /");
      }
      fields.put("recurse", true);
    } else if (mode.isPresent()) {
      String searchable = FileModes.searchable(mode.get());
      if (!replaces && !searchable.equals(mode.get())) {
        throw new Untranslatable("with replace => false, its mode depends on what is there");
      }
      fields.put("mode", searchable);
    }
    String name = path.equals("/") ? path : path + "/";
    return with("parents", false).withPuppetsUmask().finish(name, false);
  }

  /** Neither creates the path nor changes its type. */
  FileBuilder asFound() {
    return with("state", "optional").with("mismatch", "keep");
  }

  ItemHandling absent(boolean force) throws Untranslatable {
    if (!replaces) {
      // Puppet then takes whatever exists to be in order.
      return asFound().anyContent();
    }
    fields.clear();
    with("state", "absent");
    return (force ? with("recurse", true) : with("mismatch", "keep")).finish(path, false);
  }

  private ItemHandling finish(String name, boolean independent) throws Untranslatable {
    if (path.equals("/") && !fields.containsKey("parents")) {
      throw new Untranslatable("Tend manages / only with ensure => directory");
    }
    var file = new ItemHandling.TendResource("file", name, fields);
    return new ItemHandling.Native(
        file, ItemHandling.Refresh.IGNORED, Optional.empty(), independent);
  }
}

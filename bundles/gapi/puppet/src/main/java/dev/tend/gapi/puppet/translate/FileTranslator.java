package dev.tend.gapi.puppet.translate;

import dev.tend.api.Bytes;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Value;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Translates one File. */
final class FileTranslator {

  private static final Set<String> KEYWORDS =
      Set.of("", "file", "present", "directory", "link", "absent", "false");

  private final ManagedPaths paths;
  private final AttributeReader resource;
  private final FileSources sources;
  private final FileBuilder builder;
  private final String recurse;
  private final boolean recurses;
  private final boolean force;
  private final boolean purges;

  FileTranslator(AttributeReader resource, TranslationContext context, ManagedPaths paths)
      throws Untranslatable, InvalidGraphException {
    this.paths = paths;
    this.resource = resource;
    sources = new FileSources(paths, context.files());
    builder = new FileBuilder(resource, paths);
    recurse = resource.allowOnly("recurse", "true", "false", "remote");
    recurses = recurse.equals("true") || recurse.equals("remote");
    force = resource.flag("force", false);
    // Puppet purges by making children absent, which replace => false prevents.
    purges = resource.flag("purge", false) && recurse.equals("true") && builder.replaces;
  }

  ItemHandling translate() throws Untranslatable, InvalidGraphException, InterruptedException {
    String ensure = resource.text("ensure").orElse("");
    Optional<String> target = resource.text("target");
    if (resource.has("ensure") && (ensure.isEmpty() || ensure.equals("true"))) {
      throw resource.unsupported("ensure");
    } else if (!KEYWORDS.contains(ensure)) {
      target = Optional.of(ensure);
      ensure = "link";
    }
    requireCoherence(target.isPresent());
    requireUsualOptions();
    Optional<Value> content = resource.content("content");
    Optional<FileSources.Source> source =
        resource.has("source")
            ? Optional.of(sources.choose(resource.texts("source")))
            : Optional.empty();
    if (ensure.equals("absent") || ensure.equals("false")) {
      return absent(source, target.isPresent() || content.isPresent());
    } else if (source.isPresent()) {
      return copy(source.get(), ensure);
    } else if (target.isPresent()) {
      if (!ensure.isEmpty() && !ensure.equals("link")) {
        throw new Untranslatable("it has a target, but ensure => " + ensure);
      }
      return link(target.get());
    }
    return switch (ensure) {
      case "link" -> throw new Untranslatable("it is a link with no target");
      case "directory" -> directory(content.isPresent());
      case "present", "file" -> regular(content, ensure.equals("present"));
      default -> content.isPresent() ? regular(content, false) : asFound();
    };
  }

  private void requireCoherence(boolean hasTarget) throws InvalidGraphException {
    boolean hasSource = resource.has("source");
    if (Stream.of(hasTarget, hasSource, resource.has("content")).filter(it -> it).count() > 1) {
      throw resource.refusal("content, source and target exclude each other; keep one");
    }
    if (recurse.equals("remote") && !hasSource) {
      throw resource.refusal("recurse => remote needs a source; give one, or use true");
    }
  }

  private void requireUsualOptions() throws Untranslatable {
    resource.allowOnly("backup", "false");
    resource.allowOnly("links", "manage");
    resource.allowOnly("provider", "posix");
    resource.allowOnly("source_permissions", "ignore");
    resource.ignore("validate_replacement");
    if (resource.has("content") || resource.has("source")) {
      // With these checksums, Puppet notices any difference in content, as Tend does.
      resource.allowOnly("checksum", "md5", "sha1", "sha224", "sha256", "sha384", "sha512");
    } else {
      resource.ignore("checksum");
    }
    if (recurses) {
      resource.allowOnly("sourceselect", "first");
      resource.allowOnly("max_files", "0", "-1");
    } else {
      resource.ignore("sourceselect", "max_files", "recurselimit", "ignore");
    }
  }

  private ItemHandling absent(Optional<FileSources.Source> source, boolean hasSubstance)
      throws Untranslatable {
    if (source.filter(FileSources.Missing.class::isInstance).isPresent()) {
      throw new Untranslatable("its source does not exist, which fails even an absent file");
    }
    boolean treeGoes = force && builder.replaces;
    if (recurses
        && (hasSubstance || source.isPresent() || purges || builder.setsAccess())
        && !treeGoes) {
      throw new Untranslatable("it is absent, but recurses into a directory that would stay");
    }
    allowForce();
    return builder.absent(force);
  }

  /** Tend removes no folder that holds something declared, and Puppet does. */
  private void allowForce() throws Untranslatable {
    if (force && builder.replaces) {
      if (paths.hasAnyBelow(builder.path)) {
        throw new Untranslatable("force may remove a directory that holds other resources' files");
      }
      builder.with("force", true);
    }
  }

  /** The type of the source decides what is made, whatever ensure says. */
  private ItemHandling copy(FileSources.Source source, String ensure) throws Untranslatable {
    return switch (source) {
      case FileSources.Regular(Path path, boolean fixed) ->
          forRegular(false).withSource(path, fixed);
      case FileSources.Served(Bytes content) ->
          forRegular(false).withContent(new Value.Binary(content, false, resource.item.place()));
      case FileSources.Link(String target) -> link(target);
      case FileSources.Folder(Path path) -> recurses ? tree(path) : builder.folder(false);
      case FileSources.Missing(Path path) -> {
        if (recurses && !ensure.equals("file")) {
          yield tree(path);
        } else if (ensure.equals("directory") || ensure.equals("link")) {
          throw new Untranslatable("its source " + path + " does not exist yet");
        }
        yield forRegular(false).withSource(path, false);
      }
    };
  }

  private ItemHandling tree(Path source) throws Untranslatable {
    if (builder.validates()) {
      throw new Untranslatable("Tend does not run validate_cmd on the files of a directory");
    }
    builder.copying(source);
    return folder();
  }

  private ItemHandling directory(boolean hasContent) throws Untranslatable {
    if (hasContent && recurses) {
      throw new Untranslatable("Puppet gives its content to every file in the directory");
    }
    return folder();
  }

  private ItemHandling asFound() throws Untranslatable {
    builder.asFound();
    return recurses ? folder() : builder.anyContent();
  }

  private ItemHandling folder() throws Untranslatable {
    if (purges) {
      builder.with("purge", true);
    }
    // A subdirectory that a purge cannot remove gets no mode or owner either.
    if (purges || recurse.equals("remote")) {
      builder.with("adopt", false);
    }
    if (force && recurses) {
      builder.with("force", true);
    }
    return builder.folder(recurses);
  }

  private ItemHandling link(String target) throws Untranslatable {
    if (recurses) {
      throw new Untranslatable("Tend makes no trees of links");
    }
    allowForce();
    return builder.link(target);
  }

  private ItemHandling regular(Optional<Value> content, boolean anyType) throws Untranslatable {
    forRegular(anyType);
    return content.isPresent() ? builder.withContent(content.get()) : builder.anyContent();
  }

  private FileBuilder forRegular(boolean anyType) throws Untranslatable {
    if ((anyType || !builder.replaces) && recurses) {
      throw new Untranslatable("it may be a file or a directory, and recurses");
    }
    if (anyType) {
      return builder.with("mismatch", "keep");
    }
    allowForce();
    return builder;
  }
}

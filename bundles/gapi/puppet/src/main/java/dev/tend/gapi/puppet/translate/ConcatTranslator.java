package dev.tend.gapi.puppet.translate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Bytes;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.SecretPart;
import dev.tend.api.graph.Value;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Translates a Concat_file and its fragments into one {@code file}. */
final class ConcatTranslator {
  private static final int LARGEST_SOURCE = 8 << 20;

  private final TranslationContext context;
  private final FileSources sources;
  private final ManagedPaths paths;
  private final Map<String, List<CatalogItem>> byTarget = new HashMap<>();
  private final Map<Object, List<CatalogItem>> byTag = new HashMap<>();
  private boolean anyTargetIsDeferred;

  ConcatTranslator(TranslationContext context, ManagedPaths paths) {
    this.context = context;
    this.paths = paths;
    sources = new FileSources(paths, context.files());
    for (CatalogItem fragment : context.catalog().ofType("Concat_fragment")) {
      anyTargetIsDeferred |= fragment.isDeferred("target");
      String target = fragment.parameters().text("target");
      byTarget.computeIfAbsent(target, _ -> new ArrayList<>()).add(fragment);
      fragment
          .parameter("tag")
          .ifPresent(tag -> byTag.computeIfAbsent(tag, _ -> new ArrayList<>()).add(fragment));
    }
  }

  ItemHandling translate(AttributeReader resource)
      throws Untranslatable, InvalidGraphException, InterruptedException {
    FileBuilder builder = new FileBuilder(resource, paths);
    boolean absent = resource.allowOnly("ensure", "present", "absent").equals("absent");
    resource.allowOnly("format", "plain");
    boolean numeric = !resource.allowOnly("order", "numeric", "alpha").equals("alpha");
    // It only affects the merging of structured formats.
    resource.ignore("force");
    // The module's default is backup => puppet, so that counts only if the bucket is declared.
    if (context.catalog().find("Filebucket", "puppet").isPresent()) {
      resource.allowOnly("backup", "false");
    } else {
      resource.allowOnly("backup", "false", "puppet");
    }
    boolean endsLines = resource.flag("ensure_newline", false);
    if (absent) {
      return builder.absent(false);
    }

    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    List<SecretPart> secretParts = new ArrayList<>();
    for (CatalogItem fragment : FragmentOrder.sort(fragmentsOf(resource.item), numeric)) {
      byte[] part;
      try {
        part = read(new AttributeReader(fragment));
      } catch (Untranslatable e) {
        throw new Untranslatable("for " + fragment + ", " + e.getMessage());
      }
      int start = fragment.isSensitive("content") ? whole.toString(UTF_8).length() : -1;
      whole.writeBytes(part);
      if (start >= 0) {
        secretParts.add(new SecretPart(start, whole.toString(UTF_8).length(), Optional.empty()));
      }
      if (endsLines && (part.length == 0 || part[part.length - 1] != '\n')) {
        whole.write('\n');
      }
    }
    Bytes bytes = Bytes.copyOf(whole.toByteArray());
    Optional<String> text = bytes.text();
    Place place = resource.item.place();
    boolean secret = !secretParts.isEmpty();
    return builder.withContent(
        text.isPresent()
            ? new Value.Text(text.get(), secret, place, secretParts)
            : new Value.Binary(bytes, secret, place));
  }

  private Set<CatalogItem> fragmentsOf(CatalogItem file) throws Untranslatable {
    if (anyTargetIsDeferred) {
      throw new Untranslatable("the target of a fragment is Deferred");
    }
    Set<CatalogItem> fragments =
        new LinkedHashSet<>(byTarget.getOrDefault(file.title(), List.of()));
    fragments.addAll(byTarget.getOrDefault(file.name("path"), List.of()));
    file.parameter("tag").map(byTag::get).ifPresent(fragments::addAll);
    return fragments;
  }

  private byte[] read(AttributeReader fragment)
      throws Untranslatable, InvalidGraphException, InterruptedException {
    if (fragment.has("content") == fragment.has("source")) {
      throw fragment.refusal("a fragment needs either content or a source; give exactly one");
    }
    Value content = fragment.content("content").orElse(null);
    if (content instanceof Value.Text text) {
      return text.text().getBytes(UTF_8);
    } else if (content instanceof Value.Binary binary) {
      return binary.bytes().toArray();
    }
    return switch (sources.choose(fragment.texts("source"))) {
      case FileSources.Served(Bytes served) -> served.toArray();
      case FileSources.Regular(Path path, boolean fixed) -> {
        if (!fixed && paths.mayChange(path)) {
          throw new Untranslatable("another resource may write its source " + path);
        }
        yield read(path);
      }
      case FileSources.Missing(Path path) ->
          throw new Untranslatable("its source " + path + " does not exist yet");
      case FileSources.Folder _, FileSources.Link _ ->
          throw new Untranslatable("its source is not a regular file");
    };
  }

  private byte[] read(Path path) throws Untranslatable {
    try {
      if (Files.size(path) > LARGEST_SOURCE) {
        throw new Untranslatable("its source " + path + " is larger than 8 MiB");
      }
      return context.inputs().read(path, LARGEST_SOURCE);
    } catch (IOException e) {
      throw new Untranslatable("its source " + path + " cannot be read");
    }
  }
}

package dev.tend.gapi.puppet;

import dev.tend.api.Log;
import dev.tend.gapi.puppet.translate.CatalogItem;
import dev.tend.gapi.puppet.translate.ItemHandling;
import dev.tend.gapi.puppet.translate.PuppetCatalog;
import dev.tend.service.puppet.PuppetReply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Logs the messages of a load, except those that the previous load logged too. */
final class LoadMessages {
  private final Log log;
  private Set<String> before = Set.of();
  private Set<String> now = new HashSet<>();

  LoadMessages(Log log) {
    this.log = log;
  }

  void warn(String text) {
    if (isNew(text)) {
      log.warn(text);
    }
  }

  void info(String text) {
    if (isNew(text)) {
      log.info(text);
    }
  }

  /** Logs Puppet's own messages, except the error of a failed compile, which the caller reports. */
  void relay(PuppetReply reply) {
    for (PuppetReply.LogLine line : reply.log()) {
      if (line.text().startsWith("Compiled catalog for ")) {
        log.debug(line.text());
      } else if (!line.isWarning()) {
        info(line.text());
      } else if (!line.isError() || reply.problem().isEmpty()) {
        warn(line.text());
      }
    }
  }

  /** Logs how many resources are native, and why each other one is not. */
  void summarize(Map<CatalogItem, ItemHandling> handlings) {
    List<String> reasons = new ArrayList<>();
    handlings.forEach((item, handling) -> {
      if (handling instanceof ItemHandling.HandedOver(String reason)) {
        reasons.add("\n" + item.place() + ": " + item + ": " + reason);
      }
    });
    long all = handlings.keySet().stream().filter(item -> !item.isContainer()).count();
    String rest = reasons.isEmpty() ? "" : "; Puppet itself handles the rest:";
    info(
        "%d of %d resources are native".formatted(all - reasons.size(), all)
            + rest
            + String.join("", reasons));
    // The concat module asks for backups by default, so they are no reason to hand a file over.
    handlings.forEach((item, handling) -> {
      if (handling instanceof ItemHandling.Native
          && item.parameters().text("backup").equals("puppet")) {
        info("the old content of concat files is not copied to Puppet's local filebucket");
      }
    });
  }

  /** Puppet warns of these too, since a misspelt target loses the content. */
  void mentionStrayFragments(PuppetCatalog catalog) {
    Set<Object> targets = new HashSet<>();
    for (CatalogItem file : catalog.ofType("Concat_file")) {
      Collections.addAll(targets, file.title(), file.name("path"), file.parameters().text("tag"));
    }
    targets.remove("");
    for (CatalogItem fragment : catalog.ofType("Concat_fragment")) {
      Stream<String> named = Stream.of("target", "tag").map(fragment.parameters()::text);
      if (!fragment.isDeferred("target") && named.noneMatch(targets::contains)) {
        warn(
            fragment.place()
                + ": "
                + fragment
                + ": no concat has its target, so it is written nowhere");
      }
    }
  }

  private boolean isNew(String text) {
    return now.add(text) && !before.contains(text);
  }

  void endLoad() {
    before = now;
    now = new HashSet<>();
  }
}

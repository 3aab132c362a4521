package dev.tend.engine.run;

import dev.tend.api.kind.Planning;
import dev.tend.api.kind.Uid;
import dev.tend.engine.compile.Step;
import dev.tend.engine.schedule.Job;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/** What the checks of a plan have found so far. For any thread. */
final class Foresight {
  private final NavigableSet<String> changing = new ConcurrentSkipListSet<>();
  private final boolean showsPrivateContent;

  Foresight(boolean showsPrivateContent) {
    this.showsPrivateContent = showsPrivateContent;
  }

  void wouldChange(Step step) {
    Stream.concat(step.uids().owned().stream(), step.uids().touched().stream())
        .forEach(uid -> changing.add(uid.toString()));
  }

  Planning of(Job job) {
    return new Planning() {
      @Override
      public boolean followsChange() {
        return job.followsChange();
      }

      @Override
      public boolean changes(Uid uid) {
        String below = changing.ceiling(uid + "/");
        return changing.contains(uid.toString()) || (below != null && below.startsWith(uid + "/"));
      }

      @Override
      public boolean showsPrivateContent() {
        return showsPrivateContent;
      }
    };
  }
}

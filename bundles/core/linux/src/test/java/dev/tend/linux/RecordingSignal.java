package dev.tend.linux;

import static org.awaitility.Awaitility.await;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Records what a watch says. */
public class RecordingSignal implements Signal {
  public final AtomicInteger changes = new AtomicInteger();
  public final AtomicInteger writings = new AtomicInteger();
  public final AtomicInteger losses = new AtomicInteger();
  public final List<String> degradations = new CopyOnWriteArrayList<>();
  public final List<Failure> failures = new CopyOnWriteArrayList<>();

  public static void eventually(Callable<Boolean> condition) {
    await().atMost(Duration.ofSeconds(60)).pollInterval(Duration.ofMillis(5)).until(condition);
  }

  /** Waits for a change, and forgets it. */
  public void awaitChange() {
    eventually(() -> changes.getAndSet(0) > 0);
  }

  @Override
  public void changed() {
    changes.incrementAndGet();
  }

  @Override
  public void writing() {
    writings.incrementAndGet();
  }

  @Override
  public void lost() {
    losses.incrementAndGet();
  }

  @Override
  public void degraded(String reason) {
    degradations.add(reason);
  }

  @Override
  public void failed(Failure failure) {
    failures.add(failure);
  }
}

package headwater.hbase;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A daemon thread that takes some steps at each interval, when it is woken, and once more when it is stopped. */
final class Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
  /** Between two rounds, so that a storm of DDL is reported in a few. */
  private static final long PAUSE_MILLIS = 250;
  private static final long STOP_MILLIS = 2000;

  /** Work that is simply tried again in the next round if it throws. */
  interface Step {
    void run() throws IOException;
  }

  private final Thread thread;
  private final Duration interval;
  private final Map<String, Step> steps = new LinkedHashMap<>();
  /** What each failing step last threw, so that an outage is logged once. */
  private final Map<String, String> failures = new ConcurrentHashMap<>();
  private final Semaphore wakes = new Semaphore(0);
  private final AtomicLong nextWaitMillis;
  private volatile boolean stopping;

  Worker(String name, Duration interval) {
    this.interval = interval;
    nextWaitMillis = new AtomicLong(interval.toMillis());
    thread = new Thread(this::run, name);
    thread.setDaemon(true);
  }

  /** Adds a step. Its name completes "Cannot …". */
  Worker step(String name, Step step) {
    steps.put(name, step);
    return this;
  }

  Worker start() {
    thread.start();
    return this;
  }

  void wake() {
    if (wakes.availablePermits() == 0) {
      wakes.release();
    }
  }

  /** For a change that is still under way: rounds follow at growing distances, until these reach the interval. */
  void wakeRepeatedly() {
    nextWaitMillis.set(PAUSE_MILLIS);
    wake();
  }

  /** Waits briefly for a last round, unless Headwater is known to be out of reach. */
  void stop() {
    stopping = true;
    wakes.release();
    try {
      if (failures.isEmpty()) {
        thread.join(STOP_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    try {
      while (!stopping) {
        steps.forEach(this::attempt);
        Thread.sleep(PAUSE_MILLIS);
        long wait = nextWaitMillis.getAndUpdate(millis -> Math.min(2 * millis, interval.toMillis()));
        wakes.tryAcquire(wait, TimeUnit.MILLISECONDS);
      }
      steps.forEach(this::attempt);
    } catch (InterruptedException e) {
      LOG.warn("Reporting to Headwater was interrupted, and has ended");
    }
  }

  private void attempt(String name, Step step) {
    try {
      step.run();
      if (failures.remove(name) != null) {
        LOG.info("Can {} again", name);
      }
    } catch (Throwable t) {
      if (!Objects.equals(failures.put(name, t.toString()), t.toString())) {
        LOG.warn("Cannot {}, and will keep trying: {}", name, t.toString());
        LOG.debug("The cause", t);
      }
    }
  }
}

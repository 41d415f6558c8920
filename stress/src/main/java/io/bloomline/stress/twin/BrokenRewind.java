package io.bloomline.stress.twin;

import io.bloomline.stress.contract.EventTime;
import io.bloomline.stress.contract.Target;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A window of one generation. It rewinds its stamp without asking again whether the clock is still behind. */
public final class BrokenRewind implements Target {
    private final Set<Long> keys = ConcurrentHashMap.newKeySet();
    private volatile long lastAdd;
    private volatile boolean lagging;

    @Override
    public boolean add(long key) {
        long now = EventTime.now();
        if (now >= lastAdd) {
            lagging = false;
            lastAdd = now;
        } else if (now <= EventTime.WINDOW) {
            lagging = true;
        } else if (lagging) {
            Stall.perhaps();
            lastAdd = now;
        }
        return keys.add(key);
    }

    @Override
    public boolean mightContain(long key) {
        return EventTime.now() - lastAdd <= EventTime.WINDOW && keys.contains(key);
    }
}

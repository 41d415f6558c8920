package io.bloomline.support;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * Lends scratch objects for the length of a call, lock-free. The pool grows only while more calls are in progress than
 * it has objects for. A thread-local would instead cost memory for every virtual thread, and keep an undeployed
 * application's class loader alive.
 */
public final class Pool<T extends Pool.Item<T>> {
    /** Threads are spread over this many lists, so that running threads seldom want the same object. */
    private static final int LISTS =
            Integer.highestOneBit(Math.max(2, Runtime.getRuntime().availableProcessors()) * 4);

    private final AtomicReferenceArray<T> heads = new AtomicReferenceArray<>(LISTS);
    private final Supplier<T> factory;

    public Pool(Supplier<T> factory) {
        this.factory = factory;
    }

    /** Returns an object that no other call is using. Closing it gives it back. */
    @SuppressWarnings("deprecation") // threadId() needs JDK 19.
    public T borrow() {
        int list = (int) Thread.currentThread().getId() & (LISTS - 1);
        T head = heads.get(list);
        return head != null && Item.tryTake(head) ? head : borrowAnother(list);
    }

    private T borrowAnother(int list) {
        for (T item = heads.get(list); item != null; item = ((Item<T>) item).next) {
            if (Item.tryTake(item)) {
                return item;
            }
        }
        T made = factory.get();
        Item<T> link = made;
        do {
            link.next = heads.get(list);
        } while (!heads.compareAndSet(list, link.next, made));
        return made;
    }

    /** An object that a pool lends. It is on loan from the moment that it is made. */
    public abstract static class Item<T> implements AutoCloseable {
        private static final long ON_LOAN = UnsafeApi.objectFieldOffset(Item.class, "onLoan");

        private volatile int onLoan = 1;
        private @Nullable T next;

        private static boolean tryTake(Item<?> item) {
            return UnsafeApi.compareAndSetInt(item, ON_LOAN, 0, 1);
        }

        /** The release pairs with the next borrower's CAS, so that this call's late writes cannot land in its data. */
        @Override
        public final void close() {
            UnsafeApi.putIntRelease(this, ON_LOAN, 0);
        }
    }
}

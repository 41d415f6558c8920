package io.bloomline.offheap.background;

import java.security.AccessController;
import java.security.PrivilegedAction;

/**
 * Makes daemon threads that inherit nothing from the caller. A shared thread can outlive the application that happened
 * to start it, and anything inherited would keep that application's class loader alive.
 */
final class DetachedThreads {
    /** Before this JDK, a new thread records the protection domain of every class on its creator's stack. */
    private static final int FIRST_JDK_WITHOUT_ACCESS_CONTEXT = 24;

    private DetachedThreads() {}

    @SuppressWarnings("removal")
    static Thread create(String name, Runnable work) {
        if (Runtime.version().feature() < FIRST_JDK_WITHOUT_ACCESS_CONTEXT) {
            return AccessController.doPrivileged((PrivilegedAction<Thread>) () -> newThread(name, work));
        }
        return newThread(name, work);
    }

    private static Thread newThread(String name, Runnable work) {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread thread = new Thread(root, work, name, 0, /* inheritThreadLocals= */ false);
        thread.setContextClassLoader(DetachedThreads.class.getClassLoader());
        thread.setPriority(Thread.NORM_PRIORITY);
        thread.setDaemon(true);
        return thread;
    }
}

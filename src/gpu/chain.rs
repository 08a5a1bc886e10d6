//! An owned `pNext` chain.

use std::any::Any;
use std::ffi::c_void;
use std::rc::Rc;

use ash::vk;

/// Extension structs, and the arrays that they point to.
#[derive(Debug, Default)]
pub struct Chain {
    head: Option<*mut c_void>,
    // `Rc` because, unlike a `Box`, it may move while raw pointers to its contents are in use.
    owned: Vec<Rc<dyn Any>>,
}

// SAFETY: the `Rc`s are never cloned, they hold plain Vulkan structs, and nothing is written after `push`.
unsafe impl Send for Chain {}
// SAFETY: as above.
unsafe impl Sync for Chain {}

impl Chain {
    /// Keeps an array alive as long as the chain, for a struct of this chain to point to.
    pub fn hold<T: Copy + 'static>(&mut self, values: Vec<T>) -> *const T {
        let pointer = values.as_ptr();
        self.owned.push(Rc::new(values));
        pointer
    }

    /// Adds a struct, whose pointers must come from [`hold`](Self::hold).
    pub fn push<T: vk::TaggedStructure + Copy + 'static>(&mut self, mut link: T) {
        // SAFETY: a tagged structure begins with `sType` and `pNext`.
        unsafe {
            (*std::ptr::from_mut(&mut link).cast::<vk::BaseOutStructure>()).p_next = self.head().cast_mut().cast()
        };
        let link = Rc::new(link);
        self.head = Some(Rc::as_ptr(&link).cast_mut().cast());
        self.owned.push(link);
    }

    /// The value for `pNext`, valid while the chain lives.
    pub fn head(&self) -> *const c_void {
        self.head.unwrap_or_default()
    }
}

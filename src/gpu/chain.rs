//! An owned `pNext` chain that can also print itself.

use std::any::Any;
use std::ffi::c_void;
use std::fmt::Debug;
use std::rc::Rc;

use ash::vk;

/// Extension structs, and the arrays that they point to.
#[derive(Default)]
pub struct Chain {
    head: Option<*mut c_void>,
    // `Rc` because, unlike a `Box`, it may move while raw pointers to its contents are in use.
    owned: Vec<Rc<dyn Any>>,
    /// The printed address and contents of each held array.
    arrays: Vec<(String, String)>,
    descriptions: Vec<String>,
}

// SAFETY: the `Rc`s are never cloned, they hold plain Vulkan structs, and nothing is written after `push`.
unsafe impl Send for Chain {}
// SAFETY: as above.
unsafe impl Sync for Chain {}

impl Chain {
    /// Keeps an array alive as long as the chain, for a struct of this chain to point to.
    pub fn hold<T: Debug + Copy + 'static>(&mut self, values: Vec<T>) -> *const T {
        let pointer = values.as_ptr();
        self.arrays.push((format!("{pointer:#?}"), self.describe(&values)));
        self.owned.push(Rc::new(values));
        pointer
    }

    /// Adds a struct, whose pointers must come from [`hold`](Self::hold).
    pub fn push<T: vk::TaggedStructure + Debug + Copy + 'static>(&mut self, mut link: T) {
        self.descriptions.push(format!("Vk{}", self.describe(&link)));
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

    /// Each struct with its values, such as `VkName { field: 1 }`.
    pub fn descriptions(&self) -> &[String] {
        &self.descriptions
    }

    fn describe(&self, link: &impl Debug) -> String {
        let text = format!("{link:#?}");
        let boilerplate = |line: &str| ["s_type", "p_next", "_marker"].iter().any(|field| line.starts_with(field));
        let lines = Vec::from_iter(text.lines().map(str::trim).filter(|line| !boilerplate(line)));
        let text = lines.join(" ").replace(", }", " }").replace(", ]", " ]");
        self.arrays.iter().fold(text, |text, (address, contents)| text.replace(address, contents))
    }
}

impl Debug for Chain {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(&self.descriptions).finish()
    }
}

pub struct Start {
    pub scene: Option<crate::Scene>,
    pub lesson: Option<usize>,
}
pub fn open_window(_: Start) -> crate::error::Result<()> {
    Ok(())
}

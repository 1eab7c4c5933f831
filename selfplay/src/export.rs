use crate::record::GameRecord;
pub(crate) fn kif(_: &GameRecord) -> Result<Vec<u8>, String> {
    Err("this build cannot write records".to_owned())
}
pub(crate) fn csa(_: &GameRecord) -> Result<Vec<u8>, String> {
    Err("this build cannot write records".to_owned())
}

//! The providers' HTTP wires, and the link to one route that they share.

pub(crate) mod hosted;
mod meter;
pub(crate) mod ollama;
mod refusal;
pub(crate) mod speech;

pub(crate) use meter::Meter;
pub use meter::Spent;
use reqwest::{Client, Method, RequestBuilder, header::HeaderValue};
use serde_json::Value;
use whittle_net::{Body, Fault};

use crate::{Key, ModelError, ModelId, Models, RouteKind, route::Route};

pub(crate) struct Link<'a> {
    pub models: &'a Models,
    pub route: &'a Route,
    key: Option<Key>,
    client: Client,
}

impl<'a> Link<'a> {
    pub fn new(models: &'a Models, route: &'a Route, key: Option<Key>) -> Result<Self, ModelError> {
        let client = models.net.client(route.base_url.url(), route.silence).map_err(|fault| route.fault(fault))?;
        Ok(Self { models, route, key, client })
    }

    pub async fn get(&self, path: &str, query: &[(&str, &str)]) -> Result<Value, ModelError> {
        self.json(self.send(self.request(Method::GET, path, query), None).await?).await
    }

    async fn post(&self, path: &str, body: &Value, model: &ModelId) -> Result<Body, ModelError> {
        self.send(self.request(Method::POST, path, &[]).json(body), Some(model)).await
    }

    fn request(&self, method: Method, path: &str, query: &[(&str, &str)]) -> RequestBuilder {
        let mut url = reqwest::Url::parse(&self.route.endpoint(path)).expect("a checked URL and a fixed path");
        for (name, value) in query {
            url.query_pairs_mut().append_pair(name, value);
        }
        let request = self.client.request(method, url);
        let Some(key) = &self.key else { return request };
        let mut secret = HeaderValue::from_str(key.reveal()).expect("a key is printable ASCII");
        secret.set_sensitive(true);
        match self.route.kind {
            RouteKind::Anthropic => request.header("x-api-key", secret).header("anthropic-version", "2023-06-01"),
            RouteKind::Gemini => request.header("x-goog-api-key", secret),
            _ => request.bearer_auth(key.reveal()),
        }
    }

    async fn send(&self, request: RequestBuilder, model: Option<&ModelId>) -> Result<Body, ModelError> {
        let response = request.send().await.map_err(|error| self.route.fault((&error).into()))?;
        let (status, headers) = (response.status(), response.headers().clone());
        let body = Body::new(response);
        if status.is_success() {
            return Ok(body);
        }
        Err(self.refusal(Some(status), &headers, &body.text().await.unwrap_or_default(), model))
    }

    async fn json(&self, body: Body) -> Result<Value, ModelError> {
        let text = body.text().await.map_err(|fault| self.route.fault(fault))?;
        serde_json::from_str(&text).map_err(|_| self.route.stranger())
    }
}

impl Route {
    fn fault(&self, fault: Fault) -> ModelError {
        let route = self.name.clone();
        match fault {
            Fault::Unreachable(cause) => ModelError::Unreachable { route, url: self.base_url.as_str().into(), cause },
            Fault::Silent => ModelError::Silence { route, after: self.silence },
            Fault::Broken => ModelError::CutStream { route },
            Fault::TooLarge => ModelError::Provider { route, detail: fault.to_string() },
        }
    }

    /// For an answer that is not in this kind's wire at all.
    pub(crate) fn stranger(&self) -> ModelError {
        let detail = format!("{} does not answer as this kind of route should", self.base_url.as_str());
        ModelError::Provider { route: self.name.clone(), detail }
    }
}
